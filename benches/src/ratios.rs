//! Prints our time, each peer's and the ratio.

mod chart;

use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use mq_arch::Backend;
use mq_benches::{Goal, Outcome, goals};

/// Times mq beside its peers.
#[derive(Parser)]
struct Arguments {
    /// Time only what has one of these in its name, such as `uov-is/` or `verify`
    filters: Vec<String>,
    /// The turns of each contender, of which the median is printed
    #[arg(long, default_value_t = 31, value_parser = clap::value_parser!(u16).range(1..))]
    turns: u16,
    /// Time only what has a goal on this back end, and list the furthest from it first
    #[arg(long)]
    goals: bool,
    /// Time only what the chart in the README shows, and draw it into this SVG file
    #[arg(long, conflicts_with_all = ["goals", "filters"])]
    chart: Option<PathBuf>,
}

fn four_digits(time: f64) -> String {
    format!("{time:.*}", (3.0 - time.log10().floor()).max(0.0) as usize)
}

fn print_row([name, micros, cycles, peer, peer_micros, ratio]: [&str; 6], rest: &str) {
    let row =
        format!("{name:36}{micros:>12}{cycles:>12}  {peer:34}{peer_micros:>12}{ratio:>9}{rest}");
    println!("{}", row.trim_end());
}

fn print(outcome: &Outcome, rival: Option<&(String, f64)>, rest: &str) {
    let [peer, micros, ratio] = rival.map_or_else(Default::default, |(name, micros)| {
        [name.clone(), four_digits(*micros), format!("{:.2}×", micros / outcome.micros)]
    });
    print_row(
        [
            &outcome.name,
            &four_digits(outcome.micros),
            &four_digits(outcome.cycles),
            &peer,
            &micros,
            &ratio,
        ],
        rest,
    );
}

fn print_goals(goals: &[(String, Goal)], outcomes: &[Outcome]) {
    let mut rows = Vec::new();
    for (name, goal) in goals {
        let Some(outcome) = outcomes.iter().find(|outcome| outcome.name == *name) else { continue };
        rows.push(match *goal {
            Goal::Cycles(most) => {
                (Some(most / outcome.cycles), outcome, None, format!("{most} cycles"))
            }
            Goal::Faster(times, peer) => {
                let rival = outcome.rivals.iter().find(|rival| rival.0.starts_with(peer));
                let reached = rival.map(|rival| rival.1 / outcome.micros / times);
                let goal = if rival.is_some() {
                    format!("{times:.2}×")
                } else {
                    format!("{times:.2}× {peer}")
                };
                (reached, outcome, rival, goal)
            }
        });
    }
    rows.sort_by(|a, b| a.0.unwrap_or(f64::MAX).total_cmp(&b.0.unwrap_or(f64::MAX)));
    for (reached, outcome, rival, goal) in &rows {
        let reached =
            reached.map_or("no peer".into(), |part| format!("{:.0}%", (100.0 * part).floor()));
        print(outcome, *rival, &format!("{goal:>16}{reached:>9}"));
    }
    let met = rows.iter().filter(|row| row.0 >= Some(1.0)).count();
    println!("{met} of {} goals are met", rows.len());
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let (mut contests, goals) = (mq_benches::contests()?, goals(Backend::active()));
    if let Some((name, _)) =
        goals.iter().find(|goal| contests.iter().all(|contest| contest.name != goal.0))
    {
        return Err(format!("{name} has a goal and no contest").into());
    }
    contests.retain(|contest| {
        let Arguments { filters, goals: only_goals, chart, .. } = &arguments;
        (filters.is_empty() || filters.iter().any(|filter| contest.name.contains(filter)))
            && (!only_goals || goals.iter().any(|goal| goal.0 == contest.name))
            && (chart.is_none() || chart::PANELS.iter().any(|panel| panel.1 == contest.name))
    });

    println!("back end: {}", Backend::active());
    let rest =
        if arguments.goals { format!("{:>16}{:>9}", "goal", "reached") } else { String::new() };
    print_row(["", "mq µs", "mq cycles", "peer", "peer µs", "ratio"], &rest);
    let timed = contests.into_iter().map(|contest| contest.time(arguments.turns));
    if arguments.goals {
        print_goals(&goals, &Vec::from_iter(timed));
        return Ok(());
    }
    let outcomes = Vec::from_iter(timed.inspect(|outcome| {
        if outcome.rivals.is_empty() {
            print(outcome, None, "");
        }
        outcome.rivals.iter().for_each(|rival| print(outcome, Some(rival), ""));
    }));
    arguments.chart.map_or(Ok(()), |path| chart::draw(&path, &outcomes))
}
