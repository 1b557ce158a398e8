// The functions of `cotangent::special`.

#[method] fn ln_gamma<T: Float>(x: T) -> T {}
#[method] fn digamma<T: Float>(x: T) -> T {}
#[method] fn erf<T: Float>(x: T) -> T {}
#[method] fn erfc<T: Float>(x: T) -> T {}
#[method] fn normal_cdf<T: Float>(x: T) -> T {}
#[method] fn ln_normal_cdf<T: Float>(x: T) -> T {}
#[method] fn logistic<T: Float>(x: T) -> T {}
#[method] fn softplus<T: Float>(x: T) -> T {}

// The run-time crate has the same operations in the same order, and says why.
fn log_sum_exp<T: Float>(terms: &[T]) -> T {
    let (count, zero, one) = (length(terms), 0 as T, 1 as T);
    if count == 0 { return -one / zero; }
    let (mut place, mut top) = (0usize, stop_gradient(terms[0]));
    for index in 1..count {
        let term = stop_gradient(terms[index]);
        place = select(term > top, index, place);
        top = select(term > top, term, top);
    }
    if top.is_infinite() {
        let (mut sum, mut winners) = (zero, zero);
        for index in 0..count {
            let wins = (terms[index] == top) | terms[index].is_nan();
            sum = sum + select(wins, terms[index], zero);
            winners = winners + select(wins, one, zero);
        }
        return sum * winners.recip();
    }
    let (largest, mut rest) = (terms[place], zero);
    for index in 0..place { rest = rest + (terms[index] - top).exp(); }
    for index in plus(place, 1)..count { rest = rest + (terms[index] - top).exp(); }
    if rest < one { largest + (rest * (-largest + top).exp()).ln_1p() } else { (rest + (largest - top).exp()).ln() + top }
}
