//! The attributes, documented here so that their examples run against this crate.

/// Adds a function that computes a derivative in the mode that it names, as the first `std::autodiff` did.
///
/// `#[autodiff(name, Forward, ..)]` is [`#[autodiff_forward(name, ..)]`](autodiff_forward), and `Reverse` gives
/// [`autodiff_reverse`]. `ForwardFirst` and `ReverseFirst` mean the same.
///
/// ```
/// #[cotangent::autodiff(d_square, Reverse, Duplicated, Active)]
/// fn square(x: &f64) -> f64 {
///     x * x
/// }
///
/// let mut dx = 0.0;
/// assert_eq!(d_square(&3.0, &mut dx, 1.0), 9.0);
/// assert_eq!(dx, 6.0);
/// ```
pub use cotangent_macros::autodiff;

/// Adds a function that carries tangents forward, with the signature that `std::autodiff` gives it.
///
/// After the new function's name come an optional width, an activity for each parameter, and one for the result:
/// `Const`, `Dual`, `DualOnly`, `Dualv` or `DualvOnly`. Each `Dual` parameter is followed by its tangent. The functions
/// that it passes floats to need [`#[differentiable]`](crate::differentiable).
///
/// ```
/// #[cotangent::autodiff_forward(d_area, Dual, Const, Dual)]
/// fn area(width: f64, height: f64) -> f64 {
///     width * height
/// }
///
/// assert_eq!(d_area(2.0, 1.0, 5.0), (10.0, 5.0));
/// ```
pub use cotangent_macros::autodiff_forward;

/// Adds a function that computes gradients, with the signature that `std::autodiff` gives it.
///
/// After the new function's name come an optional width, an activity for each parameter, and one for the result:
/// `Const`, `Active`, `ActiveOnly`, `Duplicated` or `DuplicatedOnly`. The gradient by an `Active` parameter is returned.
/// A `Duplicated` reference is followed by a shadow, to which its gradient is added; that of an output holds its seed.
///
/// ```
/// #[cotangent::autodiff_reverse(d_product, Duplicated, Duplicated)]
/// fn product(x: &[f64], out: &mut f64) {
///     *out = x[0] * x[1];
/// }
///
/// let (mut dx, mut out) = ([0.0; 2], 0.0);
/// d_product(&[2.0, 5.0], &mut dx, &mut out, &mut 1.0);
/// assert_eq!((out, dx), (10.0, [5.0, 2.0]));
/// ```
pub use cotangent_macros::autodiff_reverse;
