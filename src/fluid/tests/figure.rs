//! Draws the experiments beside their references, for `docs/water.md`.

use std::f32::consts::TAU;
use std::ops::Range;
use std::{env, fs};

use plotters::coord::Shift;
use plotters::prelude::*;

use super::GRAVITY;
use super::experiments::{self, MARTIN_AND_MOYCE, SIPHON_INLET, Swing};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/images/water-checks.svg");
const FONT: &str = "sans-serif";
/// The colours of a panel's lines, in order. The first is that of the reference.
const COLOURS: [RGBColor; 3] =
    [RGBColor(224, 130, 20), RGBColor(16, 104, 150), RGBColor(90, 90, 90)];

type Line = Vec<(f32, f32)>;

struct Panel {
    title: String,
    across: (&'static str, Range<f32>),
    up: (&'static str, Range<f32>),
    lines: Vec<(&'static str, Line)>,
}

#[test]
fn the_figure_in_the_docs_shows_the_present_results() {
    let panels = [
        column(),
        outflow(),
        swing("A slosh", experiments::slosh(400, 80.0, GRAVITY)),
        swing("A U-tube", experiments::u_tube()),
        siphon(),
        mirror(),
    ];
    plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
        .ok();
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (900, 960)).into_drawing_area();
        page.fill(&WHITE).unwrap();
        panels.into_iter().zip(page.split_evenly((3, 2))).for_each(|(it, area)| it.draw(&area));
    }
    if env::var_os("SHOAL_DRAW").is_some() {
        fs::write(PATH, &svg).unwrap();
    }
    assert!(fs::read_to_string(PATH).unwrap() == svg, "run this test with SHOAL_DRAW=1");
}

fn column() -> Panel {
    let fronts = experiments::fronts(64, GRAVITY);
    let pairs = || MARTIN_AND_MOYCE.into_iter().zip(fronts);
    let worst = pairs().map(|((_, real), own)| (own / real - 1.0).abs()).fold(0.0, f32::max);
    Panel {
        title: format!("A collapsing column: within {:.0}%", 100.0 * worst),
        across: ("Time, t √(2g / a)", 0.0..3.5),
        up: ("The front, in widths a", 0.0..6.0),
        lines: vec![
            ("Martin and Moyce", MARTIN_AND_MOYCE.into()),
            ("Shoal", pairs().map(|((time, _), front)| (time, front)).collect()),
        ],
    }
}

fn outflow() -> Panel {
    let own = [20, 40, 60, 80, 120, 160].map(|it| (it as f32, experiments::outflow(8, 4, it, 61)));
    let exponent = (own[5].1 / own[0].1).ln() / 8_f32.ln();
    let (middle_head, middle_flow) = own[3];
    let root = |head: i32| (head as f32, middle_flow * (head as f32 / middle_head).sqrt());
    Panel {
        title: format!("A hole of 8 cells: exponent {exponent:.2}"),
        across: ("Head, in cells", 0.0..160.0),
        up: ("Outflow, in cells a tick", 0.0..45.0),
        lines: vec![
            ("The root of the head, fitted at 80", (0..=160).step_by(4).map(root).collect()),
            ("Shoal", own.into()),
        ],
    }
}

fn swing(name: &str, swing: Swing) -> Panel {
    let ticks = || (0..swing.tilt.len()).step_by(6);
    let cosine = |tick: usize| (tick as f32, (TAU * tick as f32 / swing.theory).cos());
    Panel {
        title: format!("{name}: {:.0} ticks, against {:.0}", swing.period(), swing.theory),
        across: ("Tick", 0.0..swing.tilt.len() as f32),
        up: ("Tilt, as a share of that at first", -1.1..1.9),
        lines: vec![
            ("Theory, without friction", ticks().map(cosine).collect()),
            ("Shoal", ticks().map(|tick| (tick as f32, swing.tilt[tick])).collect()),
        ],
    }
}

fn siphon() -> Panel {
    Panel {
        title: "A siphon".into(),
        across: ("Tick", 0.0..1200.0),
        up: ("The level in the tank", 80.0..170.0),
        lines: vec![
            ("The inlet", vec![(0.0, SIPHON_INLET), (1200.0, SIPHON_INLET)]),
            ("Primed", every_ten_ticks(experiments::siphon_levels(true))),
            ("Unprimed", every_ten_ticks(experiments::siphon_levels(false))),
        ],
    }
}

fn mirror() -> Panel {
    let centre = |is_mirrored| {
        let centres = experiments::wave_over_sand(is_mirrored, 0);
        every_ten_ticks(centres.into_iter().map(|[water, _]| water as f32))
    };
    Panel {
        title: "A wave and its mirror image".into(),
        across: ("Tick", 0.0..200.0),
        up: ("The water's centre, from its first side", 0.0..170.0),
        lines: vec![("To the right", centre(false)), ("To the left", centre(true))],
    }
}

fn every_ten_ticks(values: impl IntoIterator<Item = f32>) -> Line {
    (1..).map(|nth| 10.0 * nth as f32).zip(values).collect()
}

impl Panel {
    fn draw(self, area: &DrawingArea<SVGBackend, Shift>) {
        let mut chart = ChartBuilder::on(area)
            .caption(self.title, (FONT, 20))
            .margin(12)
            .x_label_area_size(46)
            .y_label_area_size(56)
            .build_cartesian_2d(self.across.1, self.up.1)
            .unwrap();
        chart
            .configure_mesh()
            .disable_mesh()
            .x_label_formatter(&f32::to_string)
            .y_label_formatter(&f32::to_string)
            .x_labels(6)
            .y_labels(6)
            .x_desc(self.across.0)
            .y_desc(self.up.0)
            .label_style((FONT, 14))
            .draw()
            .unwrap();
        for ((name, line), colour) in self.lines.into_iter().zip(COLOURS) {
            let stroke = colour.stroke_width(2);
            chart
                .draw_series(LineSeries::new(line, stroke))
                .unwrap()
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], stroke));
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperLeft).label_font((FONT, 14)).draw().unwrap();
    }
}
