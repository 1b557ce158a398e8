//! Enums among the arguments and the results.

use cotangent::__private::{take_direct_run, without_sweeps};
use cotangent::{differentiable, gradient, hvp};

use crate::{assert_close, differences, point};

#[differentiable(compiled)]
mod model {
    #[derive(cotangent::Differentiable)]
    pub enum Curve {
        Flat,
        Table(Vec<f64>, f32),
        Line {
            slope: f64,
            #[no_derivative]
            gain: f64,
            offset: Option<f64>,
        },
    }

    #[derive(Clone, Copy)]
    pub enum Side {
        Left,
        Right,
    }

    pub fn area(curves: &[Curve], side: Side, scale: Option<f64>) -> f64 {
        let each = |curve: &Curve| match curve {
            Curve::Flat => 1.0,
            Curve::Table(values, last) => values.iter().product::<f64>() * *last as f64,
            Curve::Line { slope, gain, offset } => slope * gain + offset.map_or(0.0, |offset| offset * offset),
        };
        curves.iter().map(each).sum::<f64>()
            * scale.unwrap_or(1.0)
            * if matches!(side, Side::Left) { 1.0 } else { -1.0 }
    }

    pub fn fitted(x: &[f64], kind: usize) -> Result<Curve, Side> {
        let mut total = 0.0;
        for i in 0..x.len() {
            for j in 0..i {
                total += (x[i] * x[j]).sin();
            }
        }
        match kind {
            0 => Ok(Curve::Table(vec![total, x[0]], 2.0)),
            1 => Ok(Curve::Line { slope: total, gain: 3.0, offset: Some(x[1]) }),
            2 => Ok(Curve::Flat),
            _ => Err(Side::Right),
        }
    }
}

use model::{Curve, CurveTangent, Side};

#[test]
fn enums_enter_with_no_tape() {
    let curves =
        vec![Curve::Flat, Curve::Line { slope: 2.0, gain: 3.0, offset: Some(4.0) }, Curve::Table(vec![5.0, 6.0], 2.0)];
    take_direct_run();
    let (g, d_scale) = gradient!(|curves, scale| model::area(curves, Side::Right, scale), &curves, Some(2.0));
    assert!(take_direct_run());
    assert_eq!(d_scale, Some(-83.0));
    assert!(matches!(g[1], CurveTangent::Line { slope: -6.0, offset: Some(-16.0) }));
    assert!(matches!(&g[2], CurveTangent::Table(values, -60.0) if values == &[-24.0, -20.0]));
    assert_eq!(gradient!(|scale| model::area(&curves, Side::Left, scale), None::<f64>), None);
}

#[test]
fn enums_leave_a_joined_call() {
    #[differentiable]
    fn outer(x: &[f64]) -> f64 {
        let twice: &dyn Fn(f64) -> f64 = &|v| 2.0 * v;
        let curves: Vec<Curve> = (0..4).filter_map(|kind| model::fitted(x, kind).ok()).collect();
        twice(model::area(&curves, Side::Left, Some(x[2])))
    }
    let (x, v) = (point(5), point(5));
    assert_close(&gradient!(outer, &x), &differences(outer, &x), 1e-6);
    let mut on_tape = Vec::new();
    without_sweeps(&mut || on_tape = hvp!(outer, &x => &v));
    assert_close(&hvp!(outer, &x => &v), &on_tape, 1e-12);
}
