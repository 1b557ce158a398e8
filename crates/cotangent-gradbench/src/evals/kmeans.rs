//! The cost of a k-means clustering, and Newton's direction for its centroids.

use cotangent::{differentiable, value_gradient_and_hvp};
use serde::Deserialize;

use crate::request::{Outcome, Request};
use crate::shapes::{Rows, flatten, size, unflatten};

const LARGEST: usize = 10_000_000_000;

#[derive(Deserialize)]
struct Input {
    points: Rows,
    centroids: Rows,
}

pub fn evaluate(request: &Request) -> Outcome {
    let Input { points, centroids } = request.input()?;
    let (n, k, d) = (points.len(), centroids.len(), points.first().map_or(0, Vec::len));
    size("points times centroids times dimensions", &[n, k, d], LARGEST)?;
    let (points, centroids) = (flatten("points", &points, n, d)?, flatten("centroids", &centroids, k, d)?);
    match request.function.as_str() {
        "cost" => request.report(|| kernel::cost(&centroids, &points, d)),
        "dir" => {
            // The Hessian is diagonal, so its product with ones is all of it.
            let ones = vec![1.0; k * d];
            let (direction, timings) = request.time(|| {
                let (_, slopes, curvatures) =
                    value_gradient_and_hvp!(|at: &[f64]| kernel::cost(at, &points, d), &centroids => ones);
                slopes.iter().zip(curvatures).map(|(slope, curvature)| slope / curvature).collect::<Vec<f64>>()
            })?;
            match direction.iter().position(|entry| entry.is_nan()) {
                Some(index) => Err(format!("centroids[{}] has no direction: no point is nearest to it", index / d)),
                None => timings.report(unflatten(&direction, k)),
            }
        }
        _ => request.unknown_function(&["cost", "dir"]),
    }
}

#[differentiable(compiled)]
mod kernel {
    pub fn cost(centroids: &[f64], #[no_derivative] points: &[f64], d: usize) -> f64 {
        let mut total = 0.0;
        for i in 0..points.len() / d {
            let point = &points[i * d..][..d];
            let (mut nearest, mut least) = (0, f64::INFINITY);
            for c in 0..centroids.len() / d {
                let candidate = distance(&centroids[c * d..][..d], point);
                if candidate < least {
                    (nearest, least) = (c, candidate);
                }
            }
            total += distance(&centroids[nearest * d..][..d], point);
        }
        total
    }

    #[inline]
    fn distance(centroid: &[f64], #[no_derivative] point: &[f64]) -> f64 {
        let mut squares = 0.0;
        for j in 0..centroid.len() {
            let gap = centroid[j] - point[j];
            squares += gap * gap;
        }
        squares
    }
}
