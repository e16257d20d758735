//! The variables in a heap, by how much they took part in recent conflicts (VSIDS; Moskewicz and
//! others, 2001).

/// What a conflict counts for beside the next one.
const DECAY: f64 = 0.95;
const ABSENT: u32 = u32::MAX;

pub struct Order {
    activities: Vec<f64>,
    bump: f64,
    heap: Vec<u32>,
    positions: Vec<u32>,
}

impl Default for Order {
    fn default() -> Self {
        Self { activities: Vec::new(), bump: 1.0, heap: Vec::new(), positions: Vec::new() }
    }
}

impl Order {
    pub fn add_variable(&mut self) {
        self.activities.push(0.0);
        self.positions.push(ABSENT);
        self.insert(self.positions.len() - 1);
    }

    #[inline]
    pub fn insert(&mut self, variable: usize) {
        if self.positions[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.rise(variable, self.heap.len() - 1);
        }
    }

    pub fn bump(&mut self, variable: usize) {
        self.activities[variable] += self.bump;
        if self.positions[variable] != ABSENT {
            self.rise(variable, self.positions[variable] as usize);
        }
    }

    pub fn decay(&mut self) {
        const LARGE: f64 = 1e100;
        self.bump /= DECAY;
        if self.bump > LARGE {
            self.activities
                .iter_mut()
                .chain([&mut self.bump])
                .for_each(|activity| *activity /= LARGE);
        }
    }

    /// Takes variables off the top until one is wanted.
    pub fn pop(&mut self, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        while !self.heap.is_empty() {
            let top = self.heap.swap_remove(0) as usize;
            self.positions[top] = ABSENT;
            if let Some(&last) = self.heap.first() {
                self.sink(last as usize);
            }
            if wanted(top) {
                return Some(top);
            }
        }
        None
    }

    fn activity_at(&self, position: usize) -> f64 {
        self.activities[self.heap[position] as usize]
    }

    fn put(&mut self, variable: usize, position: usize) {
        (self.heap[position], self.positions[variable]) = (variable as u32, position as u32);
    }

    fn rise(&mut self, variable: usize, mut position: usize) {
        while position > 0 && self.activity_at((position - 1) / 2) < self.activities[variable] {
            self.put(self.heap[(position - 1) / 2] as usize, position);
            position = (position - 1) / 2;
        }
        self.put(variable, position);
    }

    /// From the top.
    fn sink(&mut self, variable: usize) {
        let mut position = 0;
        while let Some(left) = Some(2 * position + 1).filter(|&left| left < self.heap.len()) {
            let child = left
                + usize::from(
                    left + 1 < self.heap.len()
                        && self.activity_at(left + 1) > self.activity_at(left),
                );
            if self.activity_at(child) <= self.activities[variable] {
                break;
            }
            self.put(self.heap[child] as usize, position);
            position = child;
        }
        self.put(variable, position);
    }
}
