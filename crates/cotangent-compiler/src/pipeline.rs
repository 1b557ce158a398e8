//! The order of the passes, from lowered functions to finished sweeps.

use crate::analysis::{Outline, is_fast_function};
use crate::ir::{Function, Instruction, Module, Op, verify};
use crate::lanes::{is_remainder, widen_loops};
use crate::optimise::{cut_into_pieces, fuse, fuse_products, is_formula, keep_shadows, vectorise, vectorise_stencils};
use crate::reverse::{Sweeps, reverse};
use crate::simplify::{
    FrozenEscapes, assign_roots, callees_first, clean, fuse_loops, hoist, inline, move_copies, narrow_extremes,
    privatise_scratch, promote, remove_dead_stores, remove_fills, split_loops, stage_searches, unroll,
};

macro_rules! passes {
    ($($pass:ident)*) => {
        /// The optimisations to run. Tests switch them off one by one; the derivative never depends on them.
        #[derive(Clone, Copy, Debug)]
        pub struct Passes {
            $(pub $pass: bool,)*
        }

        impl Passes {
            pub const ALL: Self = Self { $($pass: true,)* };
            pub const NONE: Self = Self { $($pass: false,)* };

            pub fn each_left_out() -> Vec<Self> {
                vec![$(Self { $pass: false, ..Self::ALL },)*]
            }
        }
    };
}
passes! {
    inline
    unroll
    promote
    remove_fills
    move_copies
    privatise_scratch
    fuse_loops
    hoist
    stage_searches
    lanes
    narrow_extremes
    split_loops
    companions
    fuse_sums
    keep_shadows
    stencils
    vectorise
    fuse_products
}

/// Simplifies each function in place. They stay fit to be inlined, and to be read.
pub fn simplify(module: &mut Module, passes: Passes) {
    /// Each round unrolls loops whose counts the last one made constant.
    const MOST_ROUNDS: usize = 3;
    for index in callees_first(module) {
        let mut function = module.functions[index].clone();
        if passes.inline {
            inline(module, &mut function);
        }
        clean(&mut function);
        for _ in 0..MOST_ROUNDS {
            if !passes.unroll || !unroll(&mut function) {
                break;
            }
            clean(&mut function);
        }
        if passes.promote {
            promote(&mut function);
            clean(&mut function);
        }
        module.functions[index] = function;
    }
}

/// Gives the sweeps of a simplified function, or the reason why it has none.
pub fn differentiate(module: &Module, mut function: Function, passes: Passes) -> Result<Sweeps, String> {
    let faulty = |fault: String| format!("the compiler failed its own check, which is a bug in cotangent ({fault})");
    let has_fast_math = function.body.any(&|each| each.op == Op::Accumulate || is_fast_function(each));
    spare_buffers(module, &mut function, passes);
    let staged = (passes.stage_searches && passes.lanes).then(|| stage_searches(module, &function)).flatten();
    if passes.hoist {
        hoist(module, &mut function);
        clean(&mut function);
    }
    if passes.lanes {
        let widened = widen(module, &mut function);
        if let Some(mut staged) = staged
            && widen(module, &mut staged) > widened
        {
            function = staged;
        }
    }
    if passes.split_loops && split_loops(module, &mut function) {
        clean(&mut function);
    }
    if passes.narrow_extremes && has_fast_math && narrow_extremes(&mut function) {
        clean(&mut function);
    }
    assign_roots(module, &mut function)
        .map_err(|FrozenEscapes| "a `#[no_derivative]` slice is stored, returned or passed on".to_owned())?;
    verify(module, &function).map_err(faulty)?;

    let mut sweeps = reverse(module, function, passes);
    for sweep in [&mut sweeps.forward, &mut sweeps.reverse] {
        clean(sweep);
        if passes.keep_shadows {
            keep_shadows(sweep);
        }
        if passes.vectorise {
            let finished = if passes.stencils { vectorise_stencils(sweep) } else { Vec::new() };
            vectorise(sweep, &finished);
            clean(sweep);
        }
        if passes.fuse_products {
            fuse_products(sweep);
            clean(sweep);
        }
        cut_into_pieces(sweep);
        verify(module, sweep).map_err(faulty)?;
    }
    if has_fast_math {
        sweeps.forward.body.instructions.insert(0, Instruction::new(Op::Workspace("note_fast_math"), &[], &[]));
    }
    Ok(sweeps)
}

/// Both sweeps of a simplified function as one, if it needs no workspace.
pub fn fused(module: &Module, function: &Function) -> Option<Function> {
    let mut fused = fuse(
        is_formula(function).then(|| reverse(module, function.clone(), Passes { fuse_sums: false, ..Passes::ALL }))?,
    );
    verify(module, &fused).ok()?;
    clean(&mut fused);
    Some(fused)
}

/// The passes that spare stores and buffers. They go before hoisting, which hides each loop in a branch.
fn spare_buffers(module: &Module, function: &mut Function, passes: Passes) {
    type Pass = fn(&Module, &mut Function) -> bool;
    let steps: [(bool, Pass); 4] = [
        (passes.remove_fills, remove_fills),
        (passes.move_copies, move_copies),
        (passes.privatise_scratch, privatise_scratch),
        (passes.fuse_loops, fuse_loops),
    ];
    for (is_on, pass) in steps {
        if is_on && function.body.any(&|each| each.op.is_loop()) && pass(module, function) {
            remove_dead_stores(module, function);
            clean(function);
        }
    }
}

/// Gives how many loops now run in lanes.
fn widen(module: &Module, function: &mut Function) -> usize {
    if !widen_loops(module, function) {
        return 0;
    }
    clean(function);
    remove_dead_stores(module, function);
    hoist(module, function);
    clean(function);
    let (outline, mut widened) = (Outline::new(function), 0);
    function.body.walk(&mut |each| widened += usize::from(is_remainder(each, &outline)));
    widened
}
