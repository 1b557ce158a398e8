//! Transport planning: incremental assignment of trips to the quickest routes.
use cotangent::{Differentiable, differentiable};
use std::cmp::Ordering;
use std::collections::{BinaryHeap, HashMap};

#[derive(Debug, Clone, Differentiable)]
struct Road {
    from: usize,
    to: usize,
    free_time: f64,
    capacity: f64,
    flow: f64,
}
#[differentiable]
impl Road {
    const ALPHA: f64 = 0.15;
    fn time(&self) -> f64 {
        self.free_time * (1.0 + Self::ALPHA * (self.flow / self.capacity).powi(4))
    }
}
#[derive(PartialEq, Differentiable)]
struct Visit {
    cost: f64,
    node: usize,
}
#[differentiable]
impl Eq for Visit {}
#[differentiable]
impl Ord for Visit {
    fn cmp(&self, other: &Self) -> Ordering {
        other.cost.total_cmp(&self.cost).then_with(|| self.node.cmp(&other.node))
    }
}
#[differentiable]
impl PartialOrd for Visit {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Differentiable)]
struct Network<'a> {
    roads: &'a mut [Road],
}
#[differentiable]
impl<'a> Network<'a> {
    fn leaving(&self, node: usize) -> impl Iterator<Item = (usize, &Road)> + '_ {
        self.roads.iter().enumerate().filter(move |(_, r)| r.from == node)
    }
    fn route(&self, start: usize, goal: usize) -> Option<(f64, Vec<usize>)> {
        let mut best = HashMap::from([(start, 0.0)]);
        let mut via: HashMap<usize, usize> = HashMap::new();
        let mut heap = BinaryHeap::new();
        heap.push(Visit { cost: 0.0, node: start });
        while let Some(Visit { cost, node }) = heap.pop() {
            for (id, road) in self.leaving(node) {
                let next = cost + road.time();
                let known = best.entry(road.to).or_insert(f64::INFINITY);
                if next < *known {
                    *known = next;
                    via.insert(road.to, id);
                    heap.push(Visit { cost: next, node: road.to });
                }
            }
        }
        let path = std::iter::successors(via.get(&goal), |&&id| via.get(&self.roads[id].from)).copied().collect();
        Some((*best.get(&goal)?, path))
    }
}
#[differentiable]
fn upkeep<'r>(roads: impl IntoIterator<Item = &'r Road>) -> f64 {
    let mut by_junction: HashMap<usize, Vec<f64>> = HashMap::new();
    for Road { to, capacity, .. } in roads {
        by_junction.entry(*to).or_default().push(capacity.cbrt());
    }
    (1..4).filter_map(|j| by_junction.remove(&j)).flatten().sum()
}

#[differentiable]
pub fn objective(x: &[f64]) -> f64 {
    const LINKS: [(usize, usize, f64); 5] = [(0, 1, 4.0), (0, 2, 5.3), (1, 2, 0.7), (1, 3, 6.1), (2, 3, 4.4)];
    let (capacities, demand) = x.split_at(LINKS.len());
    let mut roads: Vec<Road> = LINKS
        .iter()
        .zip(capacities)
        .map(|(&(from, to, free_time), &capacity)| Road { from, to, free_time, capacity, flow: 0.0 })
        .collect();
    let network = Network { roads: &mut roads };
    let mut quoted = vec![];
    'loading: for share in [0.4, 0.3, 0.2, 0.1] {
        let Some((time, path)) = network.route(0, 3) else {
            break 'loading;
        };
        quoted.push(time);
        path.into_iter().for_each(|id| network.roads[id].flow += share * demand[0]);
    }
    quoted.sort_by(|a, b| a.partial_cmp(b).unwrap());
    let (busy, quiet): (Vec<_>, Vec<_>) = roads.iter().partition(|r| r.flow > r.capacity);
    let delay = |set: &[&Road]| set.iter().map(|r| r.flow * r.time()).sum::<f64>();
    upkeep(&roads) + 2.0 * delay(&busy) + delay(&quiet) + quoted[quoted.len() / 2]
}
pub fn point() -> Vec<f64> {
    vec![2.0, 3.1, 1.2, 2.6, 2.3, 6.0]
}
