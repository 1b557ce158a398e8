//! What a name most likely is, by Rust's conventions and std's vocabulary.
//!
//! The twin uses these only where a wrong guess is a type error, never a wrong number.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{Expr, ExprCall};

/// A set of words, separated by white space.
#[derive(Clone, Copy)]
pub struct Words(pub &'static str);

impl Words {
    pub fn has(self, name: &Ident) -> bool {
        let name = name.to_string();
        self.0.split_ascii_whitespace().any(|word| word == name)
    }
}

pub fn text(name: &Ident) -> String {
    name.unraw().to_string()
}

pub fn is_capitalised(name: &Ident) -> bool {
    text(name).trim_start_matches('_').starts_with(char::is_uppercase)
}

pub fn is_constant(name: &Ident) -> bool {
    is_capitalised(name) && !text(name).contains(char::is_lowercase)
}

pub const FLOATS: Words = Words("f64 f32");

pub const FLOATLESS_TYPES: Words = Words("u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize bool char str String");

/// Generic types whose twin is the same type of twin arguments.
pub const CONTAINERS: Words = Words(
    "Vec Option Box Rc Arc VecDeque HashMap BTreeMap HashSet BTreeSet BinaryHeap LinkedList RefCell PhantomData Cow",
);

/// Modules and types of std whose functions return only what they are given.
pub const GENERIC_OWNERS: Words = Words(
    "Vec Option Result Box Rc Arc Weak VecDeque HashMap BTreeMap HashSet BTreeSet BinaryHeap LinkedList Cell RefCell
     OnceCell Mutex RwLock Cow String mem iter array slice cmp hint convert",
);

/// Functions of those modules that are often imported on their own.
pub const GENERIC_FUNCTIONS: Words =
    Words("from_fn swap replace take zip once repeat repeat_n successors empty black_box cast");

/// Methods of std that store their last argument in their receiver.
pub const STORING_METHODS: Words = Words("push push_back push_front insert fill resize set");

/// The methods of an array whose results borrow it.
pub const LENDING_METHODS: Words = Words("iter as_slice windows chunks chunks_exact get first last");

pub const PRELUDE_VALUES: Words = Words("Some None Ok Err PhantomData drop");

/// Traits that are never annotated.
pub const STD_TRAITS: Words = Words(
    "Add Sub Mul Div Rem Neg Not AddAssign SubAssign MulAssign DivAssign RemAssign BitAnd BitOr BitXor Shl Shr Index
     IndexMut Deref DerefMut Drop Fn FnMut FnOnce Clone Copy Send Sync Sized Unpin Default Debug Display LowerExp
     PartialEq Eq PartialOrd Ord Hash Hasher From Into TryFrom TryInto AsRef AsMut Borrow BorrowMut ToOwned ToString
     FromStr Iterator IntoIterator FromIterator Extend ExactSizeIterator DoubleEndedIterator FusedIterator Sum Product
     Error Any Read Write BufRead RangeBounds UnwindSafe RefUnwindSafe Differentiable",
);

/// Well-known traits of other crates, for the places where a trait cannot be asked whether it is annotated.
pub const FOREIGN_TRAITS: Words = Words("Rng RngCore Serialize Deserialize");

pub const NUMERIC_CRATES: Words = Words("num num_traits approx");

/// Their traits, whose functions are generic. `Real` is left out, since many crates have one of their own.
pub const NUMERIC_TRAITS: Words = Words(
    "Float FloatCore FloatConst TotalOrder Num NumOps NumRef NumAssign NumAssignOps NumAssignRef Zero One ConstZero
     ConstOne Signed Bounded FromPrimitive ToPrimitive NumCast AsPrimitive Pow Inv MulAdd MulAddAssign Euclid AbsDiffEq
     RelativeEq UlpsEq",
);

/// Functions of those traits that take a plain float.
pub const FROM_FLOATS: Words = Words("from_f64 from_f32");

/// The macros of `approx`, with or without `assert_` before them.
pub const TOLERANT_MACROS: Words = Words("abs_diff_eq abs_diff_ne relative_eq relative_ne ulps_eq ulps_ne");

/// Traits that a derived type's twin gets from the derive.
pub const DELEGATED_TRAITS: Words = Words("Debug Display Error PartialEq Eq PartialOrd Ord Hash Copy Send Sync");

/// Methods of `f64` that return one.
pub const FLOAT_METHODS: Words = Words(
    "abs signum recip to_degrees to_radians next_up next_down copysign max min midpoint clamp floor ceil round
     round_ties_even trunc fract mul_add div_euclid rem_euclid powi powf sqrt cbrt hypot exp exp2 exp_m1 ln ln_1p log
     log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh",
);

/// Methods that take further floats, and whose names little but a float has.
pub const FLOAT_ONLY_METHODS: Words = Words("powf hypot atan2 mul_add copysign");

pub const TO_BITS: Words = Words("to_bits to_le_bytes to_be_bytes to_ne_bytes");

pub const FROM_BITS: Words = Words("from_bits from_le_bytes from_be_bytes from_ne_bytes");

/// Methods of std that borrow their receiver.
pub const READING_METHODS: Words = Words(
    "iter len is_empty get first last windows chunks chunks_exact rchunks split_at split_first split_last first_chunk
     last_chunk split_first_chunk split_last_chunk as_chunks as_slice as_ref as_deref as_flattened each_ref to_vec
     to_owned clone concat repeat contains contains_key keys values front back partition_point binary_search_by
     is_some is_none is_ok is_err borrow partial_cmp total_cmp cmp to_string peek par_iter par_chunks
     par_chunks_exact par_rchunks par_windows",
);

/// Methods of std that take their receiver.
pub const CONSUMING_METHODS: Words = Words(
    "into_iter map map_or map_or_else map_err map_while and_then or_else or unwrap expect unwrap_or unwrap_or_else
     unwrap_or_default ok ok_or ok_or_else is_some_and is_none_or then then_some copied cloned zip chain rev enumerate
     skip take step_by skip_while take_while filter filter_map flat_map flatten scan peekable cycle inspect fuse fold
     rfold reduce for_each count max_by min_by max_by_key min_by_key into_values into_keys into_inner transpose
     into_boxed_slice and_modify or_insert or_insert_with or_default sin_cos is_nan is_finite is_infinite pow
     into_par_iter with_min_len with_max_len zip_eq flat_map_iter reduce_with",
);

/// Methods of std that change their receiver, or may.
pub const WRITING_METHODS: Words = Words(
    "push pop insert remove swap_remove clear truncate resize resize_with reserve extend extend_from_slice append drain
     retain dedup dedup_by dedup_by_key sort sort_by sort_by_key sort_unstable sort_unstable_by reverse swap fill
     fill_with rotate_left rotate_right copy_from_slice clone_from_slice copy_within iter_mut get_mut first_mut
     last_mut values_mut chunks_mut chunks_exact_mut split_at_mut split_off as_mut as_mut_slice entry push_back
     push_front pop_back pop_front push_str next next_back nth by_ref any all find find_map position try_fold
     try_for_each set replace borrow_mut with lock get_or_init get_or_insert get_or_insert_with par_iter_mut
     par_chunks_mut par_chunks_exact_mut par_rchunks_mut par_drain par_extend",
);

/// Methods of std whose names users also give to their own that return a float, as in `rng.next()`.
pub const ACCESSORS: Words = Words("next next_back nth get first last front back peek pop find len");

/// Functions and methods whose result's type comes from its use.
pub const OPEN_RESULTS: Words = Words(
    "collect sum product unzip partition into try_into parse default from from_iter try_from from_str zero one as_",
);

/// Other crates' types whose functions, such as `zeros`, may take the type of their numbers from its use.
pub const OPEN_OWNERS: Words =
    Words("Array Array0 Array1 Array2 Array3 Array4 Array5 Array6 ArrayD ArcArray ArcArray1 ArcArray2 Complex");

/// Other crates' aliases that have a float in them.
pub const CONCRETE_ALIASES: Words = Words("Complex32 Complex64");

/// Macros whose arguments are the items of what they make.
pub const LISTING_MACROS: Words = Words("vec array vector dvector matrix dmatrix point");

/// Macros that borrow their arguments, and join them.
pub const JOINING_MACROS: Words = Words("stack concatenate");

/// Whether `root` starts a path into a matrix crate. Its functions are generic over the entries, and never annotated.
pub fn is_matrix_crate(root: &str) -> bool {
    cfg!(feature = "nalgebra") && matches!(root, "nalgebra" | "na") || cfg!(feature = "ndarray") && root == "ndarray"
}

/// Whether this calls one of `ndarray`'s joining functions. It cannot be asked, since the macro of its name would answer.
pub fn joins_arrays(call: &ExprCall) -> bool {
    let is_named = |function: &Expr, names: Words| matches!(function, Expr::Path(path) if path.path.segments.last().is_some_and(|last| names.has(&last.ident)));
    cfg!(feature = "ndarray")
        && is_named(&call.func, JOINING_MACROS)
        && matches!(call.args.first(), Some(Expr::Call(axis)) if is_named(&axis.func, Words("Axis")))
}

/// The methods of `Differentiable` and `TangentVector` that a twin has too.
pub const ALGEBRA_METHODS: Words = Words(
    "to_flat copy_from_flat for_each_scalar move_by try_move_by map_scalars zip_scalars inner_product accumulate plus
     minus negated scaled conj is_zero equals canonical",
);

/// Methods whose last argument is a function.
pub const ADAPTERS: Words = Words(
    "map map_or map_err and_then filter_map flat_map fold reduce for_each unwrap_or_else or_else max_by min_by sort_by
     sort_unstable_by scan flat_map_iter reduce_with mapv mapv_into mapv_inplace",
);

/// Methods of rayon that start a parallel iterator.
pub const PARALLEL_SOURCES: Words = Words(
    "par_iter par_iter_mut into_par_iter par_chunks par_chunks_mut par_chunks_exact par_chunks_exact_mut par_rchunks
     par_rchunks_mut par_windows par_drain",
);

/// Functions and methods that may run a closure on another thread.
pub const THREAD_STARTERS: Words =
    Words("spawn spawn_scoped spawn_fifo spawn_broadcast broadcast install join join_context");

pub fn is_std_method(name: &Ident) -> bool {
    [READING_METHODS, CONSUMING_METHODS, WRITING_METHODS, OPEN_RESULTS, FLOAT_METHODS].iter().any(|set| set.has(name))
}

/// Macros whose arguments are expressions that they only borrow.
pub const FORMATTING_MACROS: Words = Words(
    "format format_args print println eprint eprintln write writeln panic unreachable todo unimplemented assert
     assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne",
);

/// Macros whose arguments are not run.
pub const INERT_MACROS: Words = Words(
    "cfg line column file module_path concat stringify env option_env include include_str include_bytes compile_error
     thread_local",
);

/// Our macros that take a function and then its arguments.
pub const DERIVATIVE_MACROS: Words = Words(
    "gradient value_and_gradient gradient_into pullback jvp pushforward derivative jacobian value_and_jacobian
     sparse_jacobian value_and_sparse_jacobian sparse_jacobian_into
     sparse_hessian value_and_sparse_hessian sparse_hessian_into
     hvp value_and_hvp value_gradient_and_hvp hessian value_and_hessian",
);

/// The other names that are always in the macro namespace.
pub const BUILT_IN_MACROS: Words = Words(
    "vec matches dbg test bench derive path inline link cold doc used ignore allow warn deny forbid expect feature
     optimize coverage repr deprecated",
);
