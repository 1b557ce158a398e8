use super::agree;

programs! {
    queues_sorts_and_text {
        use std::collections::VecDeque;
        const VERBOSE: bool = false;
        #[derive(Clone)]
        struct Named { name: String, unit: &'static str, value: f64 }
        fn positive(t: f64) -> Result<f64, &'static str> { if t > 0.0 { Ok(t) } else { Err("not positive") } }
        fn objective(x: &[f64]) -> f64 {
            let mut queue: VecDeque<f64> = x.iter().copied().collect();
            for (at, &v) in x.iter().enumerate() {
                queue.push_front(v + 1.0);
                queue.push_front(v * 3.0);
                let last = queue.pop_back().unwrap();
                if at % 2 == 0 { queue.push_back(last - 2.0); } else { queue[1] += queue.pop_front().unwrap(); }
                if VERBOSE { println!("{at} {queue:?}"); }
            }
            for v in &mut queue { *v += x.iter().last().unwrap() * x.iter().count() as f64; }
            let mut sorted: Vec<f64> = queue.clone().into_iter().collect();
            sorted.sort_unstable_by(|a, b| b.total_cmp(a));
            let named = Named { name: "a".to_string(), unit: "m", value: sorted[1] }.clone();
            let _ = (named.name, named.unit);
            queue.iter().fold(named.value, |sum, v| 0.5 * sum + v) + positive(x[1]).unwrap_or(queue[2])
        }
    }
}

/// A macro's definition cannot pass through `programs!`, which would take its `$` for its own.
macro_rules! with_text {
    ($($tokens:tt)*) => { const TEXT: &str = stringify!($($tokens)*); $($tokens)* };
}

with_text! {
    macro_rules! horner {
        ($t:expr; $c:expr) => { $c };
        ($t:expr; $c:expr, $($rest:expr),+ $(,)?) => { $c + $t * horner!($t; $($rest),+) };
    }
    macro_rules! doubled { ($e:expr) => {{ let t = 2.0; let all = vec![t; 2]; all[1] * $e }} }
    macro_rules! pick { (low $a:tt $b:tt) => { $a }; (high $a:tt $b:tt) => { $b }; ($n:literal) => { $n } }
    macro_rules! step { (again $e:expr) => { 3.0 * $e }; ($v:ident) => {{ let step = 2.0; step * step!(again $v) }}; ($($t:tt)*) => { 0.0 } }
    fn objective(x: &[f64]) -> f64 {
        let step = x[2];
        let (t, mut total) = (x[0], step!(step));
        macro_rules! add { ($i:ident in $range:expr => $term:expr) => { for $i in $range { total += $term; } } }
        add!(i in 1..x.len() => doubled!(x[i] - t));
        total + horner!(x[1] + 1.0; 1.0, doubled!(doubled!(t + 1.0)), -3.0,) + pick!(high 1.0 (t - 1.0)) * pick!(4.0)
    }
}

#[test]
fn macros_keep_their_precedence_and_their_variables() {
    agree(TEXT, objective);
}
