use super::agree;

programs! {
    sums_start_from_negative_zero {
        fn objective(x: &[f64]) -> f64 { x.iter().filter(|v| **v > 3.5).sum() }
    }

    adapters_that_index {
        fn objective(x: &[f64]) -> f64 {
            let mut t = 0.0;
            for k in (0..x.len()).step_by(2).rev() { t = t * 0.5 + x[k]; }
            for k in (1..=x.len()).rev().step_by(3) { t = t * 0.5 + x[k - 1]; }
            for k in -2..x.len() as i32 - 4 { t = t * 0.5 + k as f64; }
            for k in 253..=255u8 { t = t * 0.5 + f64::from(k); }
            for (i, (a, b)) in x.iter().zip(x.iter().skip(2)).enumerate().rev().take(3) { t = t * a + b * i as f64; }
            for (w, n) in x.windows(3).zip(1u32..) { t += (w[0] - w[2]) * n as f64; }
            for c in x.chunks(3).rev().chain(x.chunks_exact(2)) { t = t * 0.25 + c[c.len() - 1]; }
            t + x.iter().copied().skip(9).product::<f64>()
        }
    }

    adapters_that_stream {
        fn objective(x: &[f64]) -> f64 {
            let mut calls = 0.0;
            let kept: Vec<f64> = x.iter().map(|v| { calls += 1.0; v * calls }).filter(|v| *v > 0.0).take(2).collect();
            let pairs = (0..x.len()).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| x[i] * x[j]);
            let running = x.iter().scan(0.0, |s, v| { *s += v; (*s < 7.0).then_some(*s) });
            let (a, b): (Vec<_>, Vec<_>) = running.map(|s| (s, s > 1.0)).unzip();
            let zipped: f64 = x.iter().filter(|v| **v > 0.0).zip(&a).enumerate().map(|(i, (v, s))| v * s + i as f64).sum();
            let head = x.iter().take_while(|v| **v > -1.0).filter_map(|v| (*v > 0.5).then(|| v * v)).count();
            calls + kept.iter().sum::<f64>() + pairs.sum::<f64>() + zipped + (head + b.len()) as f64
        }
    }

    closures_with_state {
        fn compound(mut level: f64) -> impl FnMut(f64) -> f64 + Copy { move |factor| { level *= factor; level } }
        fn twice(mut f: impl FnMut(f64) -> f64, t: f64) -> f64 { let once = f(t); f(once) }
        fn objective(x: &[f64]) -> f64 {
            let mut grow = compound(x[0]);
            let once = grow(x[1]);
            let mut fork = grow;
            let mut state = (fork(x[2]), twice(&mut grow, 0.5));
            let frozen = move || state.0;
            let mut double = || state.0 *= 2.0;
            state.1 += once;
            double();
            let mut running = 1.0;
            let products: Vec<f64> = x.iter().map(|v| { running += v; running }).rev().collect();
            let mut view = x;
            let first = || view[0];
            view = &x[1..];
            frozen() + state.0 + state.1 + products[1] + x.iter().map(|v| grow(*v)).sum::<f64>() + first() * view[0]
        }
    }

    searches_and_ties {
        fn objective(x: &[f64]) -> f64 {
            let numbered = || x.iter().enumerate();
            let top = numbered().max_by(|a, b| a.1.total_cmp(b.1)).map_or(9, |(i, _)| i);
            let low = numbered().min_by(|a, b| a.1.floor().partial_cmp(&b.1.floor()).unwrap()).unwrap().0;
            let place = x.iter().position(|v| *v < 0.0).unwrap_or(8) + x.partition_point(|v| *v < 2.5);
            let (Ok(_) | Err(_)) = x.binary_search_by(|v| v.total_cmp(&2.0));
            let found = match x.binary_search_by(|v| v.total_cmp(&2.0)) { Ok(i) => i, Err(i) => 10 * i };
            let flags = x.iter().any(|v| *v > 3.5) as usize + 2 * x.windows(2).all(|w| w[0] != w[1]) as usize;
            let peak = x.iter().cloned().reduce(f64::max).unwrap() + x.iter().fold(f64::NEG_INFINITY, |a, b| a.max(*b));
            peak + (top + 10 * low + 100 * place + 1000 * flags + 10000 * found + (0..x.len()).max().unwrap()) as f64
        }
    }

    iterators_that_are_used_again {
        fn objective(x: &[f64]) -> f64 {
            let mut seen = 0.0;
            let mut rest = x.iter().map(|v| { seen += 1.0; v * seen });
            let first = rest.next().unwrap();
            let head: f64 = rest.by_ref().take_while(|v| *v < 0.0).sum();
            let pair: Vec<f64> = (&mut rest).take(2).collect();
            let lent = &mut rest;
            let is_found = lent.any(|v| v < 0.0);
            let left = rest.len() as f64;
            first + 2.0 * head + pair.iter().sum::<f64>() + left + rest.sum::<f64>() + is_found as u8 as f64 + seen
        }
    }

    adapters_made_of_others {
        fn objective(x: &[f64]) -> f64 {
            let tail = x.iter().skip_while(|v| **v > 0.0).map_while(|v| (*v < 4.0).then_some(v + 1.0)).sum::<f64>();
            let (top, _) = x.iter().enumerate().max_by_key(|(_, v)| **v as i32).unwrap();
            let (low, _) = x.iter().enumerate().min_by_key(|(_, v)| v.abs() as u8).unwrap();
            let found = x.iter().find_map(|v| matches!(*v as i32, -4 | -2..=-1 if top != 1).then(|| *v));
            tail + (top + 10 * low) as f64 + found.into_iter().chain(Some(0.5)).sum::<f64>() + ((top, low) == (3, 2)) as u8 as f64
        }
    }

    mutation_through_iterators {
        fn scale(v: &mut [f64]) { let n = v.len() as f64; v.iter_mut().for_each(|e| *e *= n); }
        fn objective(x: &[f64]) -> f64 {
            let mut v: Vec<f64> = x.iter().map(|t| t + 1.0).collect();
            v.chunks_mut(3).for_each(scale);
            for (a, b) in v.iter_mut().rev().zip(x) { *a -= b; }
            for a in &mut v { *a *= 0.5; }
            v.extend(x.iter().filter(|t| **t > 1.0));
            v.extend(std::iter::repeat_n(0.25, 2));
            v.into_iter().fold(0.0, |a, b| 0.5 * a + b)
        }
    }
}
