//! The chart in the README.

use std::error::Error;
use std::path::Path;

use mq_arch::Backend;
use mq_benches::Outcome;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// The title of each, and its contest.
pub const PANELS: [(&str, &str); 3] =
    [("Generate a key", "uov-is/keygen"), ("Sign", "uov-is/sign"), ("Verify", "uov-is/verify")];

/// The label of each, and the start of its name.
const RIVALS: [(&str, &str); 3] =
    [("pqov, uov-Is", "pqov"), ("Ed25519", "ed25519"), ("ML-DSA-44", "ml-dsa")];

/// In pixels.
const LABELS: i32 = 110;
const PANEL: i32 = 240;
const LONGEST_BAR: f64 = 170.0;
const ROW: i32 = 28;

/// Each panel has a scale of its own, from zero.
pub fn draw(path: &Path, outcomes: &[Outcome]) -> Result<(), Box<dyn Error>> {
    let canvas =
        SVGBackend::new(path, ((LABELS + 3 * PANEL) as u32, 6 * ROW as u32)).into_drawing_area();
    let style = TextStyle::from(("sans-serif", 17)).pos(Pos::new(HPos::Left, VPos::Center));
    let write = |text: &str, x, row: i32| canvas.draw_text(text, &style, (x, ROW * row + ROW / 2));
    canvas.fill(&WHITE)?;
    for (row, label) in (1..).zip(["mq, uov-Is"].into_iter().chain(RIVALS.map(|rival| rival.0))) {
        write(label, 8, row)?;
    }
    for (column, (title, contest)) in (0..).zip(PANELS) {
        let outcome = outcomes.iter().find(|outcome| outcome.name == contest).ok_or(contest)?;
        let mut times = vec![outcome.micros];
        for (label, name) in RIVALS {
            let rival = outcome.rivals.iter().find(|rival| rival.0.starts_with(name));
            times.push(rival.ok_or(format!("the chart needs {label}"))?.1);
        }
        let (left, longest) = (LABELS + column * PANEL, times.iter().copied().fold(0.0, f64::max));
        write(title, left, 0)?;
        for (row, time) in (1..).zip(times) {
            let right = left + (LONGEST_BAR * time / longest).round() as i32;
            let colour =
                if row == 1 { RGBColor(0x1f, 0x6f, 0xd0) } else { RGBColor(0xb0, 0xb6, 0xbe) };
            canvas.draw(&Rectangle::new(
                [(left, ROW * row + 4), (right, ROW * (row + 1) - 4)],
                colour.filled(),
            ))?;
            write(&format!("{time:.*} µs", usize::from(time < 100.0)), right + 6, row)?;
        }
    }
    write(
        &format!("One core, with the back end {}. Shorter is faster.", Backend::active()),
        LABELS,
        5,
    )?;
    Ok(canvas.present()?)
}
