//! Array code as people write it, against closed forms and finite differences.

use cotangent::{Differentiable, check_derivatives, derivative, differentiable, gradient, hessian, jacobian, jvp};
use cotangent::{HazardKind, pullback, pushforward, stop_gradient};
use ndarray::linalg::general_mat_mul;
use ndarray::prelude::*;
use ndarray::{Data, NdFloat, Zip, concatenate, stack};

fn data() -> Array2<f64> {
    array![[1.0, 2.0], [0.0, 1.0], [-1.0, 0.5]]
}

#[differentiable]
fn squares(w: ArrayView1<f64>, x: ArrayView2<'_, f64>) -> f64 {
    x.dot(&w).pow2().sum()
}

#[test]
fn views_are_arguments_and_constants() {
    let (x, w) = (data(), array![1.0, 2.0]);
    let (expected, view) = (array![10.0, 24.0], x.view());
    assert_eq!(gradient!(|w: &Array1<f64>| squares(w.view(), x.view()), &w), expected);
    assert_eq!(gradient!(|w| squares(w, view), w.view()), expected);
    assert_eq!(gradient!(squares, w.view(), x.view()).0, expected);
    assert_eq!(gradient!(|w| squares(w, x.slice(s![..2, ..])), x.row(0)), expected);
    assert_eq!(jvp!(squares, w.view() => array![1.0, 1.0], view).1, 34.0);
    assert_eq!(pullback!(|w| squares(w, view), w.view()).1(1.0), expected);
    assert_eq!(pushforward!(|w| squares(w, view), w.view()).1(array![0.0, 1.0]), 24.0);
    assert_eq!(Array2::from(hessian!(|w| squares(w, view), w.view())), x.t().dot(&x) * 2.0);
    check_derivatives!(squares, w.view(), view).unwrap();
}

#[test]
fn references_to_views_and_to_any_array() {
    #[differentiable]
    fn total(w: &ArrayRef1<f64>, x: &ArrayView2<f64>) -> f64 {
        x.rows().into_iter().map(|row| row.dot(w)).sum()
    }
    fn fit(w: &ArrayRef1<f64>, x: &ArrayView2<f64>) -> Array1<f64> {
        gradient!(|w| total(w, x), w)
    }
    let (x, w) = (data(), array![1.0, 2.0]);
    let (expected, view) = (array![0.0, 3.5], x.view());
    assert_eq!(gradient!(|w: &ArrayRef1<f64>| total(w, &view), &w), expected);
    assert_eq!(gradient!(|w| total(w, &x.view()), &w), expected);
    assert_eq!(fit(&w, &view), expected);
    let any: &ArrayRef1<f64> = &w;
    assert_eq!(gradient!(|x: &Array2<f64>| total(any, &x.view()), &x).row(2), w);
}

#[test]
fn captured_arrays_are_viewed_in_the_closure() {
    let (x, y) = (data(), array![1.0, 0.0, 2.0]);
    let g = gradient!(
        |w: &Array1<f64>| {
            let mut sum = x.t().dot(&(x.dot(w) - &y))[0] * 0.0;
            for i in 0..x.nrows() {
                let row = x.row(i);
                sum += (row.dot(w) - y[i]).powi(2);
            }
            sum + x.outer_iter().map(|row| row.dot(w)).sum::<f64>()
        },
        &array![1.0, 2.0]
    );
    assert_eq!(g, array![12.0, 21.5]);
    assert_eq!(derivative!(|k: f64| y.map(|v| v * k).sum() + y.fold(0.0, |sum, v| sum + v * k), 1.0), 2.0 * y.sum());
}

#[test]
fn a_getter_of_the_same_name_stays_plain() {
    #[derive(Differentiable)]
    struct Grid(Vec<f64>);
    impl Grid {
        fn rows(&self) -> usize {
            self.0.len()
        }
        fn t(&self) -> f64 {
            self.0[0]
        }
    }
    let grid = Grid(vec![4.0, 5.0]);
    assert_eq!(gradient!(|x: f64| x * grid.rows() as f64 * grid.t(), 1.0), 8.0);
}

#[test]
fn a_network_with_a_softmax() {
    #[derive(Differentiable)]
    struct Dense {
        w: Array2<f64>,
        b: Array1<f64>,
    }
    #[differentiable]
    impl Dense {
        fn forward(&self, x: ArrayView2<f64>) -> Array2<f64> {
            (x.dot(&self.w.t()) + &self.b).mapv(f64::tanh)
        }
    }
    #[differentiable]
    fn loss(layer: &Dense, #[no_derivative] x: &Array2<f64>, labels: &[usize]) -> f64 {
        let z = layer.forward(x.view());
        let top = z.map_axis(Axis(1), |row| row.fold(f64::NEG_INFINITY, |a, &b| a.max(b)));
        let e = (&z - &top.insert_axis(Axis(1))).mapv(f64::exp);
        let p = &e / &e.sum_axis(Axis(1)).insert_axis(Axis(1));
        -labels.iter().enumerate().map(|(i, &k)| p[[i, k]].ln()).sum::<f64>() / x.nrows() as f64
    }
    let (x, layer) = (data(), Dense { w: array![[0.1, -0.2], [0.3, 0.4]], b: array![0.0, 0.1] });
    check_derivatives!(|layer| loss(layer, &x, &[0, 1, 1]), &layer).unwrap();
}

#[test]
fn constructors_macros_and_numbers_on_either_side() {
    #[differentiable]
    fn build(x: f64, n: usize) -> Array1<f64> {
        let mut a = Array::zeros(n);
        a[0] = x;
        a += 1.0;
        let b = Array1::from_shape_fn(n, |i| i as f64 * x) + Array::linspace(0.0, x, n) + Array1::<f64>::ones(n);
        let m = array![[1.0, x], [0.0, -x]] + Array2::<f64>::eye(2) + Array::from_elem((2, 2), 0.5);
        let c = array![x, 1.0, 2.0];
        let joined = concatenate![Axis(0), 2.0 * &a, 1.0 - b, m.slice(s![.., -1]), x / c.slice(s![1..;1]).to_owned()];
        stack![Axis(0), joined, joined].mean_axis(Axis(0)).unwrap()
    }
    assert_eq!(derivative!(|x| build(x, 2), 3.0), array![2.0, 0.0, 0.0, -2.0, 1.0, -1.0, 1.0, 0.5]);
    let (k, tail) = (3.0, array![5.0]);
    let g = gradient!(|a: &Array1<f64>| (concatenate![Axis(0), *a, tail] * array![k, 1.0]).product(), &array![2.0]);
    assert_eq!(g, array![15.0]);
}

#[test]
fn free_functions_take_constants_and_may_have_the_name_of_a_macro() {
    #[differentiable]
    fn join(a: &Array2<f64>) -> f64 {
        let (wide, axis) = (ndarray::linalg::kron(a, &array![[1.0, 2.0]]), Axis(0));
        let tall = concatenate(Axis(0), &[wide.view(), Array2::ones((1, 2)).view()]).unwrap();
        ndarray::stack(axis, &[tall.view(), tall.view()]).unwrap().sum()
    }
    assert_eq!(gradient!(join, &array![[5.0]]), array![[6.0]]);
}

#[test]
fn zips_and_updates_in_place() {
    #[differentiable]
    fn flux(u: f64) -> f64 {
        u.powf(2.0)
    }
    #[differentiable]
    fn step(mut u: ArrayViewMut1<f64>, rate: f64) {
        let slope = &u.slice(s![1..]) - &u.slice(s![..-1]);
        Zip::from(u.slice_mut(s![1..])).and(&slope).for_each(|u, &d| *u -= rate * d);
        azip!((index i, u in &mut u) *u += flux(*u) * 0.5_f64.powi(i as i32));
    }
    let weights = array![1.0, 2.0, 3.0];
    let run = |u: &Array1<f64>| {
        check_derivatives!(
            |u: &Array1<f64>, rate: f64| {
                let mut u = u.clone();
                step(u.view_mut(), rate);
                u.scaled_add(rate, &weights);
                let mut sum = 0.0;
                azip!((&u in &u, &w in &weights) sum += w.powf(u));
                sum
            },
            u,
            0.0
        )
    };
    run(&array![0.1, 0.4, 0.2]).unwrap();
    let mut a = array![1.0, 2.0];
    assert_eq!(
        gradient!(
            |a: &mut ArrayRef1<f64>| {
                *a *= 3.0;
                a.sum()
            },
            &mut a
        ),
        array![3.0, 3.0]
    );
    assert_eq!(a, array![3.0, 6.0]);
}

#[test]
fn statistics_in_single_precision() {
    let a = array![1.0_f32, 2.0, 3.0, 6.0];
    assert_eq!(gradient!(|a: &Array1<f32>| (2.0 * a).mean().unwrap(), &a), array![0.5, 0.5, 0.5, 0.5]);
    assert!((gradient!(|a: &Array1<f32>| a.var(0.0), &a) - array![-1.0, -0.5, 0.0, 1.5]).abs().sum() < 1e-6);
    check_derivatives!(|x: &Array2<f64>| x.std_axis(Axis(0), 1.0), &data()).unwrap();
}

#[test]
fn generic_code_runs_as_published() {
    fn norm<A: NdFloat>(a: ArrayView1<A>) -> A {
        (&a * A::from(2).unwrap()).dot(&a).sqrt()
    }
    assert_eq!(gradient!(|a: &Array1<f64>| norm(a.view()), &array![0.0, 1.0, 1.0]), array![0.0, 1.0, 1.0]);
}

#[test]
fn views_leave_as_arrays() {
    let a = array![2.0, 3.0];
    assert_eq!(gradient!(|a: &Array1<f64>| a.dot(&stop_gradient(a.view())), &a), a);
    assert_eq!(jacobian!(|a: &Array1<f64>| a.slice(s![..;-1]).to_owned(), &a).as_slice(), [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn derivatives_nest() {
    let x = data();
    let g =
        gradient!(|w: &Array1<f64>| gradient!(|v: &Array1<f64>| squares(v.view(), x.view()), w)[0], &array![1.0, 2.0]);
    assert_eq!(g, array![4.0, 3.0]);
}

#[test]
fn a_view_is_returned_and_storage_is_generic() {
    #[differentiable]
    fn tail(a: ArrayView1<f64>) -> ArrayView1<f64> {
        a.slice_move(s![1..])
    }
    #[differentiable]
    fn square<S: Data<Elem = f64>>(a: &ArrayBase<S, Ix1>) -> f64 {
        a.dot(a)
    }
    assert_eq!(gradient!(|a: &Array1<f64>| square(&tail(a.view())), &array![2.0, 3.0]), array![0.0, 6.0]);
}

#[test]
fn data_without_a_derivative_stands_on_either_side() {
    #[differentiable]
    fn score(w: &Array1<f64>, #[no_derivative] x: ArrayView2<f64>, #[no_derivative] y: &Array1<f64>) -> f64 {
        (y * x.dot(w) + w[0] * y).sum() + (&x * w).sum()
    }
    #[differentiable]
    fn passed_on(w: &Array1<f64>, x: &Array2<f64>, y: &Array1<f64>) -> f64 {
        score(w, x.view(), y)
    }
    let (x, y, w) = (data(), array![1.0, 0.0, 2.0], array![1.0, 2.0]);
    assert_eq!(gradient!(score, &w, x.view(), &y).0, array![2.0, 6.5]);
    assert_eq!(gradient!(passed_on, &w, &x, &y), (array![2.0, 6.5], Array2::zeros((3, 2)), Array1::zeros(3)));

    struct Observed(Array1<f64>);
    let observed = Observed(y);
    assert_eq!(derivative!(|k: f64| (&observed.0 * k).sum(), 1.0), 3.0);
}

#[test]
fn the_checker_names_the_short_cut_at_a_zero_beta() {
    let report = check_derivatives!(
        |beta: f64| {
            let (a, mut c) = (array![[2.0]], array![[3.0]]);
            general_mat_mul(1.0, &a, &a, beta, &mut c);
            c.sum()
        },
        0.0
    );
    assert_eq!(report.unwrap_err().hazards()[0].kind, HazardKind::Equality);
}
