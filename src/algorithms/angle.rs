//! A sine and cosine that give the same bits everywhere, which the platform's own do not.

use bevy::math::Vec2;

/// The cosine and the sine of an angle from -180 to 180 degrees, to within 10⁻⁶.
///
/// It uses only sums and products, so it gives the same bits everywhere and a loop over it
/// vectorises.
#[inline(always)]
pub(crate) fn rotation(degrees: f32) -> Vec2 {
    let half = degrees * (std::f32::consts::PI / 360.0);
    let squared = half * half;
    // These are Taylor series in Horner's form. They converge fast for half the angle, which is
    // then doubled.
    let series = |divisors: [f32; 6]| {
        divisors.iter().rfold(1.0, |rest, divisor| 1.0 - squared * divisor.recip() * rest)
    };
    let by_half = Vec2::new(
        series([2.0, 12.0, 30.0, 56.0, 90.0, 132.0]),
        series([6.0, 20.0, 42.0, 72.0, 110.0, 156.0]) * half,
    );
    by_half.rotate(by_half)
}

#[cfg(test)]
mod tests {
    use bevy::math::DVec2;

    use super::*;

    #[test]
    fn it_matches_the_true_sine_and_cosine() {
        assert_eq!(rotation(0.0), Vec2::X);
        for tenths in -1800..=1800 {
            let degrees = tenths as f32 / 10.0;
            let exact = DVec2::from_angle(f64::from(degrees).to_radians());
            assert!(rotation(degrees).as_dvec2().distance(exact) < 1e-6, "at {degrees}°");
        }
    }
}
