//! A symmetric, positive definite matrix whose entries lie near its diagonal, and its solution by
//! Cholesky's method.

/// The lower triangle of the matrix. Work on a row starts at its first entry, so a chain of bodies
/// takes a time that is linear in its length.
pub(super) struct EnvelopeMatrix {
    /// The diagonal that the matrix started as. No pivot can be less, except by rounding.
    diagonal: Vec<f64>,
    /// The column of the first entry in each row.
    starts: Vec<usize>,
    entries: Vec<f64>,
}

impl EnvelopeMatrix {
    pub(super) fn from_diagonal(diagonal: Vec<f64>) -> Self {
        let size = diagonal.len();
        let mut entries = vec![0.0; size * size];
        (0..size).for_each(|row| entries[row * size + row] = diagonal[row]);
        Self { diagonal, starts: (0..size).collect(), entries }
    }

    /// Adds `weight` times the product of a sparse vector with its own transpose.
    pub(super) fn add_outer_product(&mut self, vector: &[(usize, f64)], weight: f64) {
        let size = self.diagonal.len();
        let entries = || vector.iter().filter(|(_, value)| *value != 0.0);
        for &(row, first) in entries() {
            for &(column, second) in entries().filter(|(column, _)| *column <= row) {
                self.entries[row * size + column] += weight * first * second;
                self.starts[row] = self.starts[row].min(column);
            }
        }
    }

    /// Replaces the right-hand side of a system of equations by its solution.
    pub(super) fn solve(mut self, values: &mut [f64]) {
        self.factorise();
        let size = values.len();
        let entry = |row: usize, column: usize| self.entries[row * size + column];
        for row in 0..size {
            let known: f64 = (self.starts[row]..row).map(|it| entry(row, it) * values[it]).sum();
            values[row] = (values[row] - known) / entry(row, row);
        }
        for row in (0..size).rev() {
            values[row] /= entry(row, row);
            for column in self.starts[row]..row {
                values[column] -= entry(row, column) * values[row];
            }
        }
    }

    /// Replaces the matrix by the triangle whose product with its own transpose it is.
    fn factorise(&mut self) {
        let Self { diagonal, starts, entries } = self;
        let size = diagonal.len();
        for row in 0..size {
            for column in starts[row]..=row {
                let shared = starts[row].max(starts[column])..column;
                let known: f64 =
                    shared.map(|it| entries[row * size + it] * entries[column * size + it]).sum();
                let rest = entries[row * size + column] - known;
                entries[row * size + column] = if column == row {
                    rest.max(diagonal[row]).sqrt()
                } else {
                    rest / entries[column * size + column]
                };
            }
        }
    }
}
