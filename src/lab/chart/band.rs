//! The mean of some runs, and the band that shows their spread or the error of that mean.

/// How far the band reaches to each side of the mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Band {
    /// One standard deviation of the runs
    #[default]
    Sd,
    /// One standard error of their mean
    Se,
    /// The 95% confidence interval of their mean, by Student's t
    Ci,
    /// No band
    None,
}

/// The 97.5th percentile of Student's t, for 1 to 4 degrees of freedom.
const FIRST_T: [f64; 4] = [12.706, 4.303, 3.182, 2.776];

impl Band {
    pub(super) fn description(self) -> Option<&'static str> {
        match self {
            Self::Sd => Some("±1 standard deviation"),
            Self::Se => Some("±1 standard error"),
            Self::Ci => Some("the 95% confidence interval"),
            Self::None => None,
        }
    }

    /// Half of its width. That of a single value is taken as 0.
    pub(super) fn reach(self, values: &[f64]) -> f64 {
        let mean = mean(values);
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let freedom = values.len().max(2) - 1;
        let deviation = (squares / freedom as f64).sqrt();
        let error = deviation / (values.len() as f64).sqrt();
        match self {
            Self::Sd => deviation,
            Self::Se => error,
            Self::Ci => student_t(freedom) * error,
            Self::None => 0.0,
        }
    }
}

/// The mean of some values, or NaN if there are none.
pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The 97.5th percentile of Student's t. Beyond the table it is Fisher's series round the normal
/// distribution's, which is right to 0.1% there.
fn student_t(freedom: usize) -> f64 {
    let by_series = || {
        let x = 1.0 / freedom as f64;
        1.959_964 + x * (2.372_272 + x * (2.822_499 + x * (2.555_850 + x * 1.589_534)))
    };
    FIRST_T.get(freedom - 1).copied().unwrap_or_else(by_series)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_band_has_the_width_of_the_textbooks() {
        let values = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0];
        for (band, reach) in [(Band::Sd, 2.1381), (Band::Se, 0.7559), (Band::Ci, 1.7875)] {
            assert!((band.reach(&values) - reach).abs() < 1e-3, "{band:?}");
        }
        for (freedom, t) in [(1, 12.706), (5, 2.571), (10, 2.228), (30, 2.042), (1000, 1.962)] {
            assert!((student_t(freedom) / t - 1.0).abs() < 1e-3, "{freedom}");
        }
    }
}
