//! The procedural macros, documented here so that their examples run against this crate.

/// Makes a function, an impl, a trait, a type alias or a whole inline module differentiable.
///
/// The item itself stays as it is, and plain calls cost what they did. Whatever it passes a float to must be annotated
/// too, and a type that holds such floats needs [`#[derive(Differentiable)]`](derive@Differentiable).
///
/// | Option | Effect |
/// |---|---|
/// | `compiled` | It is an error for the item to miss the compiled tier. |
/// | `fast_math` | That tier may reorder sums and use vector forms of `exp`, `ln`, `tanh`, `sin` and `cos`, which changes the last bits. |
/// | `checkpoint` | The reverse sweep runs the function again, and keeps only its arguments. |
/// | `root_of = residual` | The function is a solver, and its derivatives come from the equation that it solves. |
/// | `derivative = f`, `pullback = f`, `pushforward = f` | A custom rule replaces the body's derivatives. |
///
/// ```
/// use cotangent::{differentiable, gradient};
///
/// #[differentiable]
/// fn norm(x: &[f64]) -> f64 {
///     x.iter().map(|v| v * v).sum::<f64>().sqrt()
/// }
///
/// assert_eq!(gradient!(norm, &[0.0, 4.0]), [0.0, 1.0]);
/// ```
pub use cotangent_macros::differentiable;

/// Makes the result of a function or method a constant, or says that a parameter or a field is one.
///
/// ```
/// use cotangent::{NoTangent, differentiable, gradient, no_derivative};
///
/// #[no_derivative]
/// fn exponent(x: f64) -> f64 {
///     (x.to_bits() >> 52) as f64 - 1023.0
/// }
///
/// #[differentiable]
/// fn scaled(x: f64, #[no_derivative] weight: f64) -> f64 {
///     weight * exponent(x) * x
/// }
///
/// assert_eq!(gradient!(scaled, 8.0, 0.5), (1.5, NoTangent));
/// ```
pub use cotangent_macros::no_derivative;

/// Does for the items of a file what [`#[differentiable]`](macro@differentiable) does for those of an inline module.
///
/// ```
/// cotangent::differentiable_items! {
///     fn half(x: f64) -> f64 {
///         x / 2.0
///     }
///
///     pub fn energy(speed: f64) -> f64 {
///         half(speed * speed)
///     }
/// }
///
/// fn main() {
///     assert_eq!(cotangent::gradient!(energy, 3.0), 3.0);
/// }
/// ```
pub use cotangent_macros::differentiable_items;

/// Lets a struct or an enum hold floats that have derivatives, and declares its tangent type, `NameTangent`.
///
/// The tangent has the same fields, less the named ones that are `#[no_derivative]`. An enum's has the same variants, and
/// `Zero`. It is a [`TangentVector`](crate::TangentVector), with operators. With `#[tangent(construct = function)]` on a
/// struct or a variant, `move_by` passes the new fields to that function.
///
/// ```
/// use cotangent::{Differentiable, gradient};
///
/// #[derive(Differentiable)]
/// struct Spring {
///     stiffness: f64,
///     #[no_derivative]
///     stretch: f64,
/// }
///
/// let spring = Spring { stiffness: 5.0, stretch: 2.0 };
/// assert_eq!(gradient!(|s: &Spring| s.stiffness * s.stretch, &spring), SpringTangent { stiffness: 2.0 });
/// ```
pub use cotangent_macros::Differentiable;

/// `gradient!(f, a, b, ..)` is the gradient of `f(a, b, ..)`: one tangent, or a tuple with one for each argument.
///
/// `f` is an annotated function or a closure written in place, whose captures are constants. It returns a float, a pair
/// of a float and a by-product, or a `Result` of either. A `&mut` argument is written as in a plain call.
///
/// ```
/// let data = [1.0, 2.0];
/// let (slope, offset) = cotangent::gradient!(|a: f64, b: f64| data.iter().map(|x| a * x + b).sum::<f64>(), 0.0, 0.0);
/// assert_eq!((slope, offset), (3.0, 2.0));
/// ```
pub use cotangent_macros::gradient;

/// Like [`gradient!`], with the function's value first. It runs the function once.
///
/// ```
/// assert_eq!(cotangent::value_and_gradient!(|x: f64| x * x, 3.0), (9.0, 6.0));
/// ```
pub use cotangent_macros::value_and_gradient;

/// `gradient_into!(f, a => &mut da, b)` overwrites `da` with the gradient by `a`, and returns the value.
///
/// An argument without `=>` is a constant.
///
/// # Panics
///
/// If the destination for a sequence has another length, unless it is an empty `Vec`.
///
/// ```
/// let mut gradient = [0.0; 2];
/// let value = cotangent::gradient_into!(|x: &[f64], scale: f64| scale * x[0] * x[1], &[2.0, 3.0] => &mut gradient, 10.0);
/// assert_eq!((value, gradient), (60.0, [30.0, 20.0]));
/// ```
pub use cotangent_macros::gradient_into;

/// `pullback!(f, a, ..)` is the value of `f(a, ..)` and a closure from its cotangent to those of the arguments.
///
/// The closure can be called any number of times, and does not run `f` again.
///
/// # Panics
///
/// The closure does, if the cotangent has another shape than the value.
///
/// ```
/// let (value, back) = cotangent::pullback!(|x: f64| [x * x, 3.0 * x], 2.0);
/// assert_eq!((value, back([1.0, 0.0]), back([0.0, 1.0])), ([4.0, 6.0], 4.0, 3.0));
/// ```
pub use cotangent_macros::pullback;

/// `jvp!(f, a => da, b)` is the value of `f(a, b)` and its derivative along `da`, in forward mode and without a tape.
///
/// An argument without `=>` is a constant.
///
/// # Panics
///
/// If a direction has another shape than its argument. An empty sequence is zero, and fits any.
///
/// ```
/// assert_eq!(cotangent::jvp!(|x: &[f64]| x[0] * x[1], &[2.0, 3.0] => &[1.0, 0.0]), (6.0, 3.0));
/// ```
pub use cotangent_macros::jvp;

/// `pushforward!(f, a, ..)` is the value of `f(a, ..)` and a closure from the arguments' tangents to its tangent.
///
/// Each call of the closure runs `f` again, on a copy of the arguments.
///
/// ```
/// let (value, differential) = cotangent::pushforward!(|a: f64, b: f64| a * b, 2.0, 3.0);
/// assert_eq!((value, differential((1.0, 0.0)), differential((0.0, 1.0))), (6.0, 3.0, 2.0));
/// ```
pub use cotangent_macros::pushforward;

/// `derivative!(f, x)` is the derivative at `x` of a function of one float, and `derivative!(f)` is that as a closure.
///
/// ```
/// use cotangent::derivative;
///
/// assert_eq!(derivative!(|t: f64| (t * t, 3.0 * t), 2.0), (4.0, 3.0));
/// assert_eq!([1.0, 2.0].map(derivative!(|t: f64| t.powi(3))), [3.0, 12.0]);
/// ```
pub use cotangent_macros::derivative;

/// `hvp!(f, a => da, b)` is the Hessian of `f(a, b)` by `a`, times `da`. It runs `f` once, and builds no matrix.
///
/// `f` is as for [`gradient!`]. An argument without `=>` is a constant. The product has one tangent for each of the
/// others, in a tuple if there are several.
///
/// # Panics
///
/// If a direction has another shape than its argument. An empty sequence is zero, and fits any.
///
/// ```
/// assert_eq!(cotangent::hvp!(|x: &[f64]| x[0] * x[0] * x[1], &[2.0, 3.0] => &[1.0, 0.0]), [6.0, 4.0]);
/// ```
pub use cotangent_macros::hvp;

/// Like [`hvp!`], with the function's value first.
///
/// ```
/// assert_eq!(cotangent::value_and_hvp!(|x: f64| x.powi(3), 2.0 => 0.5), (8.0, 6.0));
/// ```
pub use cotangent_macros::value_and_hvp;

/// Like [`hvp!`], with the function's value and its gradient first. All three come from one pass.
///
/// ```
/// assert_eq!(cotangent::value_gradient_and_hvp!(|x: f64| x.powi(3), 2.0 => 0.5), (8.0, 12.0, 6.0));
/// ```
pub use cotangent_macros::value_gradient_and_hvp;

/// `hessian!(f, a, b, ..)` is the [`Matrix`](crate::Matrix) of second derivatives of `f(a, b, ..)`. It is exactly symmetric.
///
/// `f` is as for [`gradient!`], but runs once for every four floats. There is a row and a column for each entry of the
/// arguments' [flat copies](crate::Differentiable::to_flat), in order. A `&mut` argument is written once.
///
/// # Panics
///
/// If two runs give different values.
///
/// ```
/// assert_eq!(cotangent::hessian!(|a: f64, b: f64| a * a * b, 2.0, 3.0).as_slice(), [6.0, 4.0, 4.0, 0.0]);
/// ```
pub use cotangent_macros::hessian;

/// Like [`hessian!`], with the function's value first.
///
/// ```
/// let (value, hessian) = cotangent::value_and_hessian!(|x: f64| x.powi(3), 2.0);
/// assert_eq!((value, hessian[(0, 0)]), (8.0, 12.0));
/// ```
pub use cotangent_macros::value_and_hessian;

/// `jacobian!(f, a, b, ..)` is the [`Matrix`](crate::Matrix) of the derivatives of `f(a, b, ..)`.
///
/// It has a row for each float of the result, and a column for each float of the arguments, both in the order of
/// [`to_flat`](crate::Differentiable::to_flat). If `f` returns a `Result`, so does the macro. `f` may run several times.
///
/// # Panics
///
/// If two runs give different values, or the matrix would have more than 2³⁰ entries.
///
/// ```
/// let jacobian = cotangent::jacobian!(|a: f64, b: f64| [a * b, 5.0 * a], 2.0, 3.0);
/// assert_eq!(jacobian.as_slice(), [3.0, 2.0, 5.0, 0.0]);
/// ```
pub use cotangent_macros::jacobian;

/// Like [`jacobian!`], with the function's value first.
///
/// ```
/// let (value, jacobian) = cotangent::value_and_jacobian!(|t: f64| [t * t, 5.0 * t], 3.0);
/// assert_eq!((value, jacobian.as_slice()), ([9.0, 15.0], &[6.0, 5.0][..]));
/// ```
pub use cotangent_macros::value_and_jacobian;

/// Like [`jacobian!`], as a [`SparseMatrix`](crate::SparseMatrix). One more run of the function finds the pattern.
///
/// ```
/// assert_eq!(cotangent::sparse_jacobian!(|a: f64, b: f64| [a * b, 5.0 * a], 2.0, 3.0).values(), [3.0, 2.0, 5.0]);
/// ```
pub use cotangent_macros::sparse_jacobian;

/// Like [`sparse_jacobian!`], with the function's value first.
///
/// ```
/// let (value, jacobian) = cotangent::value_and_sparse_jacobian!(|t: f64| [t * t, 1.0], 3.0);
/// assert_eq!((value, jacobian.nnz()), ([9.0, 1.0], 1));
/// ```
pub use cotangent_macros::value_and_sparse_jacobian;

/// `sparse_jacobian_into!(f, a => &mut matrix, b)` overwrites `matrix` with the Jacobian by `a`, and returns the value.
///
/// The other arguments are constants. The colouring of `matrix` is reused if its pattern still holds.
///
/// ```
/// let mut jacobian = cotangent::SparseMatrix::default();
/// let value = cotangent::sparse_jacobian_into!(|t: f64, k: f64| [k * t, k], 3.0 => &mut jacobian, 2.0);
/// assert_eq!((value, jacobian.values()), ([6.0, 2.0], &[2.0][..]));
/// ```
pub use cotangent_macros::sparse_jacobian_into;

/// `sparse_hessian!(f, a, ..)` is the [`SparseMatrix`](crate::SparseMatrix) of the second derivatives of `f(a, ..)`.
///
/// `f` returns what [`gradient!`] takes, and runs several times. Both triangles are stored.
///
/// ```
/// assert_eq!(cotangent::sparse_hessian!(|a: f64, b: f64| a * b + a, 2.0, 3.0).values(), [1.0, 1.0]);
/// ```
pub use cotangent_macros::sparse_hessian;

/// Like [`sparse_hessian!`], with the function's value first.
///
/// ```
/// let (value, hessian) = cotangent::value_and_sparse_hessian!(|t: f64| t * t, 3.0);
/// assert_eq!((value, hessian[(0, 0)]), (9.0, 2.0));
/// ```
pub use cotangent_macros::value_and_sparse_hessian;

/// What [`sparse_jacobian_into!`] is for a Jacobian.
///
/// ```
/// let mut hessian = cotangent::SparseMatrix::default();
/// let value = cotangent::sparse_hessian_into!(|t: f64| t * t, 3.0 => &mut hessian);
/// assert_eq!((value, hessian[(0, 0)]), (9.0, 2.0));
/// ```
pub use cotangent_macros::sparse_hessian_into;

/// `check_derivatives!(f, a, b, ..)` compares the derivatives of `f(a, b, ..)` with finite differences.
///
/// It gives `Ok` or `Err` of a [`CheckReport`](crate::CheckReport), which names the worst entry, and the lines at which
/// an active float met an equality, a kink or an infinite slope. `f` runs many times, on copies of the arguments. The
/// final contents of a `&mut` argument count as outputs, and the argument itself is left as it was.
///
/// ```
/// use cotangent::{check_derivatives, differentiable};
///
/// #[differentiable]
/// fn sine(x: f64) -> f64 {
///     if x == 0.0 { 0.0 } else { x.sin() }
/// }
///
/// check_derivatives!(sine, 0.5).unwrap();
/// assert!(check_derivatives!(sine, 0.0).is_err());
/// ```
#[cfg(feature = "std")]
pub use cotangent_macros::check_derivatives;

/// `argmin_problem!(f, start)` makes `f` a problem for the solvers of `argmin`: an [`ArgminProblem`](crate::ArgminProblem).
///
/// `f` is an annotated function or a closure written in place, and `start` is its one argument, as in a call. If `f`
/// returns a float, the problem has a cost, a gradient and a Hessian. Otherwise the floats of its result are residuals,
/// with a Jacobian. Either may come in a `Result`, whose error stops the solver.
///
/// ```
/// use argmin::core::{CostFunction, Gradient};
///
/// let target = 3.0;
/// let problem = cotangent::argmin_problem!(|x: &[f64]| (x[0] * x[1] - target).powi(2), &[1.0, 2.0]);
/// assert_eq!(problem.cost(&problem.start())?, 1.0);
/// assert_eq!(problem.gradient(&problem.start())?, [-4.0, -2.0]);
/// # Ok::<(), argmin::core::Error>(())
/// ```
#[cfg(feature = "argmin")]
pub use cotangent_macros::argmin_problem;

/// Tells how a function or a method is differentiated: by which tier, why, and with what code.
///
/// It takes the path of something `#[differentiable]`, and gives an [`Explanation`](crate::Explanation).
///
/// ```
/// use cotangent::{differentiable, explain};
///
/// #[differentiable]
/// fn twice(f: &dyn Fn(f64) -> f64, x: f64) -> f64 {
///     f(f(x))
/// }
///
/// assert!(explain!(twice).to_string().contains("dyn"));
/// ```
pub use cotangent_macros::explain;
