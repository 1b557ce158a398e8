//! Other ways to another thread. Forward mode takes them all, and reverse mode is right or says why not.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, mpsc};
use std::thread;

use cotangent::{derivative, differentiable, gradient};
use rayon::prelude::*;

use crate::{assert_refused, in_each_pool, outcome};

const FOREIGN: &str = "outside the derivative call";

/// Each function is 100 x², unless it panics for the reason given. Many calls at once steal each other's jobs.
macro_rules! routes {
    ($($name:ident $(or $reason:path)?: |$x:ident| $body:block)*) => {$(
        #[test]
        fn $name() {
            #[differentiable]
            fn function($x: f64) -> f64 $body
            let check = |x: f64| {
                assert_eq!(derivative!(function, x), 200.0 * x);
                match outcome(|| gradient!(function, x)) {
                    Ok(slope) => assert_eq!(slope, 200.0 * x),
                    Err(message) => assert!([$($reason)?].iter().any(|reason: &&str| message.contains(reason)), "{message}"),
                }
            };
            in_each_pool(|| {
                check(3.0);
                (1..12).into_par_iter().for_each(|x| check(f64::from(x)));
            });
        }
    )*};
}

routes! {
    spawned or FOREIGN: |x| {
        thread::spawn(move || 100.0 * x * x).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
    scoped or FOREIGN: |x| {
        thread::scope(|scope| scope.spawn(|| 100.0 * x * x).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
    joined or FOREIGN: |x| {
        let (a, b) = rayon::join(|| 40.0 * x * x, || 60.0 * x * x);
        a + b
    }
    in_rayons_scope or FOREIGN: |x| {
        let mut y = x;
        rayon::scope(|scope| scope.spawn(|_| y *= 100.0 * x));
        y
    }
    bridged: |x| {
        (0..100).map(|_| x * x).par_bridge().map(|a| a * 1.0).sum()
    }
    flattened_after_a_filter or FOREIGN: |x| {
        vec![x; 50].into_par_iter().filter(|_| true).flat_map(|a| vec![a, a]).map(|a| a * x).sum()
    }
    flattened: |x| {
        vec![x; 50].into_par_iter().flat_map(|a| vec![a, a]).map(|a| a * x).sum()
    }
    through_channels_and_back: |x| {
        let ((there, inbox), (outbox, back)) = (mpsc::channel::<f64>(), mpsc::channel::<f64>());
        thread::spawn(move || outbox.send(inbox.recv().unwrap()).unwrap());
        there.send(100.0 * x).unwrap();
        back.recv().unwrap() * x
    }
    out_of_a_loop_through_a_lock: |x| {
        let terms = Mutex::new(Vec::new());
        (0..100).into_par_iter().for_each(|_| terms.lock().unwrap().push(x * x));
        terms.into_inner().unwrap().into_iter().sum()
    }
    out_of_a_loop_through_a_channel: |x| {
        let (sender, receiver) = mpsc::channel::<f64>();
        (0..100).into_par_iter().for_each_with(sender, |sender, _| sender.send(x * x).unwrap());
        receiver.into_iter().sum()
    }
    interleaved: |x| {
        vec![x; 50].into_par_iter().interleave(vec![x; 50].into_par_iter()).map(|a| a * x).sum()
    }
}

#[test]
fn a_sum_behind_a_lock_is_refused() {
    #[differentiable]
    fn function(x: f64) -> f64 {
        let sum = Mutex::new(x);
        (0..10).into_par_iter().for_each(|_| *sum.lock().unwrap() += x * x);
        sum.into_inner().unwrap()
    }
    in_each_pool(|| {
        assert_eq!(derivative!(function, 1.0), 21.0);
        assert_refused("from one iteration of a parallel loop to another", || gradient!(function, 1.0));
    });
}

#[test]
fn a_panic_in_a_loop_leaves_every_thread_usable() {
    #[differentiable]
    fn function(x: f64, fails_at: usize) -> f64 {
        (0..100usize).into_par_iter().map(|at| if at == fails_at { panic!("it failed") } else { x * x }).sum()
    }
    #[differentiable]
    fn recovering(x: f64) -> f64 {
        catch_unwind(AssertUnwindSafe(|| function(x, 50))).unwrap_or(x) * function(x, 100)
    }
    in_each_pool(|| {
        assert_refused("it failed", || gradient!(|x: f64| function(x, 50), 1.0));
        assert_eq!(gradient!(recovering, 1.0), 300.0);
    });
}
