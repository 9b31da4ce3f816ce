//! Checks the figures that sweeps draw for the docs, without doing their thousands of runs again.
//!
//! `tests/samples/figures` has the rows behind each figure. A few runs, spread over the sweep, are done
//! again and must equal their stored rows. The command in the docs then finds a finished table, and
//! only draws it. With `SHOAL_DRAW=1`, all runs are done, and the tables and figures are written anew.
//! `SHOAL_DRAW=figures` draws them from the stored tables, and makes only those that are missing.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::stdout;

pub const REDRAW: &str = "if that is intended, run this test with SHOAL_DRAW=1";
const RUNS_REPEATED: usize = 5;
/// Besides the plotted ones, these columns are stored: a sweep needs two to accept a table, and plots
/// one of the others by default.
const USUAL_COLUMNS: [&str; 4] = ["tick", "sd.fish", "polarisation", "sand_x"];
/// A sweep needs a checksum in each row. This is stored in its place, because the real one covers
/// the whole state, and so can change while the figure stays the same.
const NO_CHECKSUM: &str = "0000000000000000";

pub fn is_redrawing() -> bool {
    env::var_os("SHOAL_DRAW").is_some()
}

/// Where the docs keep a figure of this name.
pub fn shown_figure(name: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/images").join(name)
}

/// A `shoal sweep` in the docs that draws one of their figures.
pub struct FigureSweep<'a> {
    /// Its words after `shoal`.
    words: Vec<&'a str>,
}

impl<'a> FigureSweep<'a> {
    pub fn of(command: &'a str) -> Option<Self> {
        let sweep = Self { words: command.strip_prefix("shoal ")?.split_whitespace().collect() };
        let is_shown = sweep.value_of("--plot").is_some_and(|name| shown_figure(name).exists());
        (sweep.words[0] == "sweep" && is_shown).then_some(sweep)
    }

    /// Whether all of its runs are to be done, and its table stored.
    pub fn is_run_anew(&self) -> bool {
        env::var("SHOAL_DRAW").is_ok_and(|what| what != "figures" || !self.stored_path().exists())
    }

    /// Checks some of the stored rows, and puts them all where the command looks for its table.
    pub fn supply_table(&self, folder: &Path) {
        let stored = fs::read_to_string(self.stored_path()).expect(REDRAW);
        let (header, rows) = stored.split_once('\n').unwrap();
        let rows: Vec<_> = rows.lines().collect();

        // One more, so that the stride does not fall in step with the repeats or the second key.
        let stride = rows.len() / RUNS_REPEATED + 1;
        let fresh = stdout(folder, &format!("{} --out - --shard 1/{stride}", self.without_files()));
        let expected: Vec<_> =
            [header].into_iter().chain(rows.iter().copied().step_by(stride)).collect();
        assert_eq!(self.stored_columns_of(&fresh), expected, "a result has changed; {REDRAW}");

        // The last two columns name the version and the setup, and are the same in every row.
        let last_row: Vec<_> = fresh.lines().last().unwrap().split(',').collect();
        let origin = last_row[last_row.len() - 2..].join(",");
        let rows: String = rows.iter().map(|row| format!("{row},{origin}\n")).collect();
        fs::write(folder.join(self.table_name()), format!("{header},version,setup\n{rows}"))
            .unwrap();
    }

    /// Stores the table that the command has written.
    pub fn store_table(&self, folder: &Path) {
        let table = fs::read_to_string(folder.join(self.table_name())).unwrap();
        fs::write(self.stored_path(), self.stored_columns_of(&table).join("\n") + "\n").unwrap();
    }

    fn value_of(&self, flag: &str) -> Option<&'a str> {
        self.words.array_windows().find(|[word, _]| *word == flag).map(|[_, value]| *value)
    }

    fn table_name(&self) -> &'a str {
        self.value_of("--out").unwrap()
    }

    fn stored_path(&self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/figures").join(self.table_name())
    }

    /// The command without the flags for its table and its figure, which the docs give last.
    fn without_files(&self) -> String {
        let words = self.words.iter().copied().take_while(|&word| word != "--out");
        words.collect::<Vec<_>>().join(" ")
    }

    /// A table's lines, with only the columns up to the checksum and those that the figure needs.
    fn stored_columns_of(&self, table: &str) -> Vec<String> {
        let header: Vec<_> = table.lines().next().unwrap().split(',').collect();
        let checksum = header.iter().position(|&name| name == "checksum").unwrap();
        let plotted = self.value_of("--measure").unwrap_or_default().split(',');
        let needed: Vec<_> = plotted.chain(USUAL_COLUMNS).collect();
        let is_stored = |column: usize| {
            column <= checksum
                || needed.contains(&header[column])
                || header[column].starts_with("probe.")
        };
        let narrow = |line: &str| {
            let mut fields: Vec<&str> = line.split(',').collect();
            if fields[checksum] != "checksum" {
                fields[checksum] = NO_CHECKSUM;
            }
            let stored = (0..fields.len()).filter(|&column| is_stored(column));
            stored.map(|column| fields[column]).collect::<Vec<_>>().join(",")
        };
        table.lines().map(narrow).collect()
    }
}
