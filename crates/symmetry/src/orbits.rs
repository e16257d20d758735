/// Which points some permutations take to which, as a union-find forest.
#[derive(Clone)]
pub struct Orbits {
    parents: Vec<u32>,
    sizes: Vec<u32>,
}

impl Orbits {
    pub fn new(points: usize) -> Self {
        Self { parents: (0..points as u32).collect(), sizes: vec![1; points] }
    }

    /// The point that stands for all in this one's orbit.
    pub fn root(&self, mut point: u32) -> u32 {
        while self.parents[point as usize] != point {
            point = self.parents[point as usize];
        }
        point
    }

    pub fn size(&self, point: u32) -> u32 {
        self.sizes[self.root(point) as usize]
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a) as usize, self.root(b) as usize);
        if a != b {
            let (large, small) = if self.sizes[a] >= self.sizes[b] { (a, b) } else { (b, a) };
            self.parents[small] = large as u32;
            self.sizes[large] += self.sizes[small];
        }
    }

    pub fn add(&mut self, permutation: &[u32]) {
        (0..).zip(permutation).for_each(|(point, &image)| self.join(point, image));
    }
}
