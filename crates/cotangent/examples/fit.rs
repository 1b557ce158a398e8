//! Recovers the rates of a predator-prey model from noisy counts, by differentiating through its integrator.
//!
//! Run it with `cargo run --release --example fit`. It draws the fit to an SVG file: the one named after `--`, or else
//! one beside the executable.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use argmin::core::{CostFunction, Executor, State};
use argmin::solver::trustregion::{Steihaug, TrustRegion};
use cotangent::{Differentiable, argmin_problem, differentiable};
use model::{INTERVAL, Rates, mean_squared_error, simulate};
use plotters::prelude::*;

#[differentiable]
mod model {
    /// The time between two counts.
    pub const INTERVAL: f64 = 0.1;

    #[derive(cotangent::Differentiable)]
    pub struct Rates {
        pub prey_births: f64,
        pub predation: f64,
        pub predator_births: f64,
        pub predator_deaths: f64,
    }

    /// The Lotka-Volterra equations.
    fn growth(rates: &Rates, [prey, predators]: [f64; 2]) -> [f64; 2] {
        [
            prey * (rates.prey_births - rates.predation * predators),
            predators * (rates.predator_births * prey - rates.predator_deaths),
        ]
    }

    fn ahead(state: [f64; 2], slope: [f64; 2], time: f64) -> [f64; 2] {
        [state[0] + time * slope[0], state[1] + time * slope[1]]
    }

    /// Both populations after each interval, by the classical Runge-Kutta method.
    pub fn simulate(rates: &Rates, steps: usize) -> Vec<[f64; 2]> {
        let mut state = [2.0, 1.0];
        let mut path = Vec::new();
        for _ in 0..steps {
            let k1 = growth(rates, state);
            let k2 = growth(rates, ahead(state, k1, INTERVAL / 2.0));
            let k3 = growth(rates, ahead(state, k2, INTERVAL / 2.0));
            let k4 = growth(rates, ahead(state, k3, INTERVAL));
            for i in 0..2 {
                state[i] += INTERVAL / 6.0 * (k1[i] + 2.0 * k2[i] + 2.0 * k3[i] + k4[i]);
            }
            path.push(state);
        }
        path
    }

    pub fn mean_squared_error(rates: &Rates, counts: &[[f64; 2]]) -> f64 {
        let path = simulate(rates, counts.len());
        let total: f64 = path.iter().zip(counts).map(|(a, b)| (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sum();
        total / counts.len() as f64
    }
}

const TRUTH: Rates = Rates { prey_births: 1.1, predation: 0.7, predator_births: 0.4, predator_deaths: 0.9 };
const GUESS: Rates = Rates { prey_births: 0.7, predation: 0.7, predator_births: 0.7, predator_deaths: 0.7 };

fn fit(counts: &[[f64; 2]]) -> Result<Rates, argmin::core::Error> {
    let problem = argmin_problem!(|rates| mean_squared_error(rates, counts), &GUESS);
    let solver = TrustRegion::new(Steihaug::new()).with_radius(0.1)?;
    let solved = Executor::new(&problem, solver).configure(|state| state.param(problem.start()).max_iters(30)).run()?;

    let (before, after, steps) =
        (problem.cost(&problem.start())?, solved.state.best_cost, solved.state.last_best_iter + 1);
    println!("A trust region took the mean squared error from {before:.5} to {after:.5} in {steps} steps.");
    problem.parameters(solved.state.get_best_param().expect("there is a start"))
}

/// The true populations, with seeded noise that is uniform between -0.2 and 0.2.
fn noisy_counts() -> Vec<[f64; 2]> {
    let (mut counts, mut seed) = (simulate(&TRUTH, 80), 1_u32);
    for count in counts.iter_mut().flatten() {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        *count += 0.4 * f64::from(seed) / f64::from(u32::MAX) - 0.2;
    }
    counts
}

fn draw(file: &Path, counts: &[[f64; 2]], fitted: &Rates) -> Result<(), Box<dyn Error>> {
    let canvas = SVGBackend::new(file, (720, 360)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let highest = counts.iter().flatten().copied().fold(0.0, f64::max);
    let mut chart = ChartBuilder::on(&canvas)
        .caption("Noisy counts (dots) and the fitted model (lines)", ("sans-serif", 20))
        .margin(14)
        .x_label_area_size(40)
        .y_label_area_size(48)
        .build_cartesian_2d(0.0..INTERVAL * counts.len() as f64, 0.0..1.1 * highest)?;
    let font = ("sans-serif", 16);
    chart.configure_mesh().disable_mesh().label_style(font).x_desc("time").y_desc("population").draw()?;

    let (path, colours) = (simulate(fitted, counts.len()), [RGBColor(0, 114, 178), RGBColor(213, 94, 0)]);
    for (species, name) in ["prey", "predators"].into_iter().enumerate() {
        let point = |(step, state): (usize, &[f64; 2])| (INTERVAL * (step + 1) as f64, state[species]);
        let (dot, line) = (colours[species].mix(0.6).filled(), colours[species].stroke_width(2));
        chart.draw_series(counts.iter().enumerate().map(|count| Circle::new(point(count), 3, dot)))?;
        let series = chart.draw_series(LineSeries::new(path.iter().enumerate().map(point), line))?;
        series.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], line));
    }
    chart.configure_series_labels().position(SeriesLabelPosition::UpperMiddle).label_font(font).draw()?;
    Ok(canvas.present()?)
}

fn run() -> Result<(), Box<dyn Error>> {
    let counts = noisy_counts();
    let fitted = fit(&counts)?;

    println!("\n{:<18}{:>7}{:>8}", "rate", "true", "fitted");
    let mut truth = TRUTH.to_flat().into_iter();
    fitted.for_each_scalar(|name, rate| {
        println!(
            "{:<18}{:>7.3}{rate:>8.3}",
            name.to_string().trim_start_matches('.'),
            truth.next().unwrap_or(f64::NAN)
        );
    });

    let file = match std::env::args_os().nth(1) {
        Some(file) => PathBuf::from(file),
        None => std::env::current_exe()?.with_extension("svg"),
    };
    draw(&file, &counts, &fitted).map_err(|error| format!("cannot draw to {}: {error}", file.display()))?;
    println!("\nThe data and the fit are drawn in {}", file.display());
    Ok(())
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("fit: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[test]
fn the_fit_recovers_the_rates() {
    for (fitted, truth) in fit(&noisy_counts()).unwrap().to_flat().into_iter().zip(TRUTH.to_flat()) {
        assert!((fitted - truth).abs() < 0.05 * truth, "{fitted} is not near {truth}");
    }
}
