//! The points of a substitution in any box, however far out: a sample without an end.
//!
//! The n-th image of a letter is a tile of level n. It is made of tiles of the level below.

use std::ops::Add;

use super::learn::{LARGEST_NUMBER, Sample, Span, mix};
use super::substitution::Substitution;
use crate::prove::sieve::Point;

/// A substitution that fits by accident may have no automaton at all.
const MOST_STATES: usize = 600;

/// Wider boxes tell no more states apart.
const WIDEST_BOX: i64 = 1 << 22;

/// How many points there are, and what their fields add up to, modulo 2^64.
#[derive(Clone, Copy, Default)]
struct Moments(i64, Point);

/// Some points, as seen from where they start.
struct Tile {
    /// Where the next tile starts.
    end: Point,
    /// The corners of a box that holds the points.
    low: Point,
    high: Point,
    moments: Moments,
    /// The smaller tiles by their numbers, each with where it starts. A single point has none.
    parts: Vec<(Point, usize)>,
}

/// All tiles, each after its parts.
pub(super) struct Tiles(Vec<Tile>);

fn moved(point: Point, by: Point) -> Point {
    [point[0] + by[0], point[1] + by[1]]
}

impl Moments {
    fn moved(self, by: Point) -> Self {
        Self(self.0, [0, 1].map(|field| self.1[field].wrapping_add(self.0.wrapping_mul(by[field]))))
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0), [0, 1].map(|field| self.1[field].wrapping_add(other.1[field])))
    }
}

impl Tiles {
    /// The points of all the lines, which must not share any.
    pub(super) fn of(lines: &[Substitution]) -> Self {
        let mut tiles = Self(Vec::new());
        let wholes = lines.iter().map(|line| ([0; 2], tiles.line(line))).collect();
        tiles.push(wholes, [0; 2]);
        tiles
    }

    fn line(&mut self, line: &Substitution) -> usize {
        let steps = |it: &mut Self, steps: &[Point]| {
            let points: Vec<usize> = steps.iter().map(|&step| it.point(step)).collect();
            it.row(points)
        };
        let origin = [[0; 2]].iter().chain(&line.head);
        let head: Vec<Point> = origin.zip(&line.head).map(|(a, b)| [b[0] - a[0], b[1] - a[1]]).collect();
        let mut whole = steps(self, &head);
        let mut level: Vec<usize> = line.letters.iter().map(|letter| steps(self, &letter.0)).collect();
        // One more level multiplies by an image's length at most, so nothing overflows.
        while self.0[whole].end.iter().all(|&end| end <= 2 * LARGEST_NUMBER) {
            whole = self.row([whole].into_iter().chain(line.seed.iter().map(|&letter| level[letter])));
            if level.iter().all(|&tile| self.0[tile].end.iter().all(|&end| end <= 2 * LARGEST_NUMBER)) {
                level = line
                    .letters
                    .iter()
                    .map(|it| self.row(it.1.iter().map(|&letter| level[letter])))
                    .collect();
            }
        }
        whole
    }

    /// The tile of the point after one step.
    fn point(&mut self, step: Point) -> usize {
        self.0.push(Tile { end: step, low: step, high: step, moments: Moments(1, step), parts: Vec::new() });
        self.0.len() - 1
    }

    /// The tile of some others, each from where the one before it ends.
    fn row(&mut self, tiles: impl IntoIterator<Item = usize>) -> usize {
        let (mut parts, mut end) = (Vec::new(), [0; 2]);
        for tile in tiles {
            parts.push((end, tile));
            end = moved(end, self.0[tile].end);
        }
        self.push(parts, end)
    }

    fn push(&mut self, parts: Vec<(Point, usize)>, end: Point) -> usize {
        let (mut low, mut high, mut moments) = ([i64::MAX; 2], [i64::MIN; 2], Moments::default());
        for &(start, tile) in &parts {
            let tile = &self.0[tile];
            low = [0, 1].map(|field| low[field].min(start[field] + tile.low[field]));
            high = [0, 1].map(|field| high[field].max(start[field] + tile.high[field]));
            moments = moments + tile.moments.moved(start);
        }
        self.0.push(Tile { end, low, high, moments, parts });
        self.0.len() - 1
    }

    /// Those of the points of a tile that are in a box.
    fn within(&self, tile: &Tile, start: Point, spans: &[Span]) -> Moments {
        let (low, high) = (moved(tile.low, start), moved(tile.high, start));
        if (0..2).any(|field| high[field] < spans[field].start || spans[field].end <= low[field]) {
            Moments::default()
        } else if (0..2).all(|field| spans[field].start <= low[field] && high[field] < spans[field].end) {
            tile.moments.moved(start)
        } else {
            let parts =
                tile.parts.iter().map(|&(at, part)| self.within(&self.0[part], moved(start, at), spans));
            parts.fold(Moments::default(), Add::add)
        }
    }

    fn moments(&self, spans: &[Span]) -> Moments {
        self.within(&self.0[self.0.len() - 1], [0; 2], spans).moved([-spans[0].start, -spans[1].start])
    }
}

impl Sample for Tiles {
    fn most_states(_: usize) -> usize {
        MOST_STATES
    }

    fn contains(&self, tuple: &[i64]) -> bool {
        self.moments(&[0, 1].map(|field| tuple[field]..tuple[field] + 1)).0 > 0
    }

    fn hash(&self, hash: u64, spans: &[Span]) -> Option<u64> {
        let Moments(count, [a, b]) =
            (spans[0].end - spans[0].start <= WIDEST_BOX).then(|| self.moments(spans))?;
        Some([count, a, b].into_iter().fold(hash, |hash, moment| mix(hash, moment as u64)))
    }
}
