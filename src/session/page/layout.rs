//! Places the vertices of a small graph so that their distances are near those along its edges. The
//! method is that of Zheng, Pawar and Goodman, "Graph Drawing by Stochastic Gradient Descent" (2018).

use itertools::Itertools;

const ROUNDS: i32 = 60;
/// The least distance between two vertices, where an edge has length 1, unless the graph would have to
/// grow more than `STRETCH` times for it.
const GAP: f64 = 0.8;
const STRETCH: f64 = 3.0;

type Point = [f64; 2];

pub struct Drawing {
    /// From the top left corner.
    pub points: Vec<Point>,
    pub size: Point,
}

/// The lengths of the shortest paths. Vertices that no path joins are set a little apart.
fn distances(count: usize, edges: &[[usize; 2]]) -> Vec<Vec<f64>> {
    let mut table = vec![vec![f64::INFINITY; count]; count];
    for &[a, b] in edges {
        table[a][b] = 1.0;
        table[b][a] = 1.0;
    }
    for (via, a, b) in itertools::iproduct!(0..count, 0..count, 0..count) {
        table[a][b] = table[a][b].min(table[a][via] + table[via][b]);
    }
    let longest = table.iter().flatten().copied().filter(|one| one.is_finite()).fold(1.0, f64::max);
    table.iter_mut().flatten().for_each(|one| *one = one.min(longest + 0.5));
    table
}

fn apart(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1]).max(1e-9)
}

/// The same graph always gets the same drawing.
pub fn layout(count: usize, edges: &[[usize; 2]]) -> Drawing {
    let wanted = distances(count, edges);
    let mut random = fastrand::Rng::with_seed(1);
    let mut points = (0..count).map(|_| [random.f64(), random.f64()]).collect_vec();
    let mut pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b))).collect_vec();
    let first_rate = wanted.iter().flatten().fold(1.0, |most, one| one.max(most)).powi(2);
    for round in 0..ROUNDS {
        let rate = first_rate * (0.02 / first_rate).powf(f64::from(round) / f64::from(ROUNDS - 1));
        random.shuffle(&mut pairs);
        for &(a, b) in &pairs {
            let weight = (rate / wanted[a][b].powi(2)).min(1.0);
            let share = weight * (1.0 - wanted[a][b] / apart(points[a], points[b])) / 2.0;
            let shift = [0, 1].map(|axis| share * (points[a][axis] - points[b][axis]));
            points[a] = [points[a][0] - shift[0], points[a][1] - shift[1]];
            points[b] = [points[b][0] + shift[0], points[b][1] + shift[1]];
        }
    }
    let nearest = pairs.iter().map(|&(a, b)| apart(points[a], points[b])).fold(GAP, f64::min);
    lay_flat(&points, (GAP / nearest).min(STRETCH))
}

/// Turns the points so that they are as low as they can be, with the first in the left half.
fn lay_flat(points: &[Point], scale: f64) -> Drawing {
    let turned = |degrees: i32| {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let turn = |[x, y]: &Point| [scale * (x * cos - y * sin), scale * (x * sin + y * cos)];
        let points = points.iter().map(turn).collect_vec();
        let along = |axis: usize| points.iter().map(move |point| point[axis]);
        let corner = [0, 1].map(|axis| along(axis).fold(f64::INFINITY, f64::min));
        Drawing {
            size: [0, 1].map(|axis| along(axis).map(|at| at - corner[axis]).fold(0.0, f64::max)),
            points: points.iter().map(|[x, y]| [x - corner[0], y - corner[1]]).collect(),
        }
    };
    let starts_left = |drawing: &Drawing| {
        drawing.points.first().is_none_or(|first| first[0] <= drawing.size[0] / 2.0)
    };
    let lowest =
        (0..360).map(turned).filter(starts_left).min_by(|a, b| a.size[1].total_cmp(&b.size[1]));
    lowest.unwrap_or_else(|| turned(0))
}
