use std::rc::Rc;

use cotangent::{
    SparseMatrix, differentiable, gradient, jacobian, sparse_hessian, sparse_hessian_into, sparse_jacobian,
    sparse_jacobian_into, stop_gradient,
};

use crate::dense::{backwards, forwards};

#[differentiable]
fn rosenbrock(x: &[f64]) -> f64 {
    x.windows(2).map(|w| 100.0 * (w[1] - w[0] * w[0]).powi(2) + (1.0 - w[0]).powi(2)).sum()
}

#[differentiable]
fn ring(u: &[f64]) -> Vec<f64> {
    (0..u.len()).map(|i| u[(i + u.len() - 1) % u.len()] + u[(i + 1) % u.len()] - u[i] * u[i]).collect()
}

#[test]
fn bands_take_a_few_passes() {
    let n = 300_000;
    let j = sparse_jacobian!(ring, &vec![2.0; n]);
    assert_eq!((j.nnz(), j[(7, 7)], j[(0, n - 1)], j[(7, 9)]), (3 * n, -4.0, 1.0, 0.0));
    assert_eq!(j.to_string().lines().count(), 17);
    let h = sparse_hessian!(rosenbrock, &vec![1.0; n]);
    assert_eq!((h.nnz(), h[(7, 7)], h[(7, 8)]), (3 * n - 2, 1002.0, -400.0));
}

#[test]
fn an_arrow_takes_a_few_passes() {
    #[differentiable]
    fn arrow(x: &[f64]) -> Vec<f64> {
        let mut y: Vec<f64> = x.iter().map(|v| v * x[0]).collect();
        y[0] = x.iter().map(|v| v * v).sum();
        y
    }
    let (n, x) = (50_000, vec![3.0; 50_000]);
    let j = sparse_jacobian!(arrow, &x);
    assert_eq!((j.nnz(), j[(0, 9)], j[(9, 0)], j[(9, 9)]), (3 * n - 2, 6.0, 3.0, 3.0));
    let h = sparse_hessian!(|x: &[f64]| x[1..].iter().map(|v| v * v * x[0]).sum::<f64>(), &x);
    assert_eq!((h.nnz(), h[(0, 9)], h[(9, 0)], h[(9, 9)]), (3 * n - 3, 6.0, 6.0, 6.0));
}

#[test]
fn a_long_history_is_searched_once() {
    #[differentiable]
    fn states(a: f64, b: f64) -> Vec<f64> {
        let (mut state, mut states) = (a, Vec::new());
        for _ in 0..100_000 {
            state += b;
            states.push(state + a);
        }
        states
    }
    assert_eq!(sparse_jacobian!(states, 1.0, 1.0).row(99_999).1, [2.0, 100_000.0]);
}

#[test]
#[should_panic = "matrix is too large"]
fn a_huge_pattern_is_refused() {
    sparse_hessian!(|x: &[f64]| x.iter().sum::<f64>().powi(2), &vec![1.0; 50_000]);
}

#[test]
fn scattered_patterns_agree_with_dense_matrices() {
    #[differentiable]
    fn products(x: &[f64], picks: &[(usize, usize)]) -> Vec<f64> {
        let term = |&(a, b): &(usize, usize)| x[a] * x[b] * x[b];
        (0..picks.len()).map(|i| picks[i..].iter().take(if i % 17 == 0 { 99 } else { 2 }).map(term).sum()).collect()
    }
    for n in [1, 7, 90] {
        let x: Vec<_> = (0..n).map(|i| i as f64).collect();
        let picks: Vec<_> = (0..120).map(|i| (i * i * 7 % n, (i * 13 + 5) % n)).collect();
        assert_eq!(sparse_jacobian!(products, &x, &picks).to_dense(), jacobian!(products, &x, &picks));
        let h = sparse_hessian!(|x: &[f64]| products(x, &picks)[0].powi(2) + products(x, &picks)[110], &x);
        let nested = jacobian!(
            |x: &[f64]| gradient!(|x: &[f64]| products(x, &picks)[0].powi(2) + products(x, &picks)[110], x),
            &x
        );
        assert_eq!(h.to_dense(), nested);
    }
}

#[test]
fn patterns_are_structural() {
    let j = sparse_jacobian!(
        |x: [f64; 3]| [x[0].max(x[1]), 0.0 * x[2], stop_gradient(x[0]) + x[1].floor()],
        [1.0, 2.0, 3.0]
    );
    assert_eq!(j.entries().collect::<Vec<_>>(), [(0, 0, 0.0), (0, 1, 1.0), (1, 2, 0.0)]);
    let h = sparse_hessian!(|x: [f64; 4]| (x[0] / x[1] + x[2].abs(), (x[2] + x[3]).exp()), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(h.entries().collect::<Vec<_>>(), [(0, 1, -0.25), (1, 0, -0.25), (1, 1, 0.25)]);
    let shared = Rc::new(3.0);
    let h = sparse_hessian!(|a: Rc<f64>, b: Rc<f64>, c: f64| *a * *b * c, shared.clone(), shared.clone(), 2.0);
    assert_eq!(h.entries().collect::<Vec<_>>(), [(0, 0, 4.0), (0, 2, 6.0), (2, 0, 6.0)]);
}

#[test]
fn a_rule_with_one_mode_picks_the_colouring() {
    assert_eq!(sparse_jacobian!(|a: f64, b: f64| [backwards(a), b], 1.0, 1.0).values(), [7.0, 1.0]);
    assert_eq!(sparse_jacobian!(|x: &[f64]| forwards(x.iter().sum()), &[1.0; 70]).values(), [5.0; 70]);
}

#[test]
fn a_kept_pattern_is_reused_or_renewed() {
    let mut matrix = SparseMatrix::default();
    for (u, diagonal) in [(vec![1.0; 5], -2.0), (vec![2.0; 5], -4.0), (vec![3.0; 8], -6.0)] {
        assert_eq!(sparse_jacobian_into!(ring, &u => &mut matrix), ring(&u));
        assert_eq!((matrix.nnz(), matrix[(1, 1)]), (3 * u.len(), diagonal));
    }
    for chosen in [1, 2] {
        sparse_hessian_into!(|u: &[f64]| u[u[0] as usize].powi(2), &[chosen as f64, 5.0, 7.0] => &mut matrix);
        assert_eq!(matrix.entries().collect::<Vec<_>>(), [(chosen, chosen, 2.0)]);
    }
    let before = matrix.clone();
    let failed = sparse_jacobian_into!(|x: f64| if x < 0.0 { Err("negative") } else { Ok(x) }, -1.0 => &mut matrix);
    assert_eq!((failed, matrix), (Err("negative"), before));
}
