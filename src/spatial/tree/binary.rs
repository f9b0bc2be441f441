//! The one walk and the one writer that serve every binary tree.

use heapless::Vec;

use super::MAX_DEPTH;
use super::draft::Branch;
use super::link::{Link, Visit};

/// A binary tree together with a probe.
pub(super) trait Descent {
    /// What the walk knows about a child, and keeps on its stack.
    type State: Copy;
    type Rank: Ord;

    /// The children of a node, or `None` for a leaf.
    fn open(&self, link: Link, state: &Self::State) -> Option<[(Link, Self::State); 2]>;

    /// Orders children, nearer first, or gives `None` for one that cannot matter.
    fn rank(&self, state: &Self::State) -> Option<Self::Rank>;

    /// Lowers the probe's limit. `None` if nothing is left to find.
    fn shrink(&mut self, limit: u32) -> Option<()>;
}

/// Visits the leaves that may matter, nearer first. Gives the number of nodes visited.
///
/// Never inlined, so that a query's stack frame holds the stack of one tree and not of all.
#[inline(never)]
pub(super) fn walk<D: Descent>(descent: &mut D, root: (Link, D::State), visit: Visit) -> u32 {
    let mut pending = Vec::<(Link, D::State), MAX_DEPTH>::new();
    let (mut current, mut visited) = (root, 0);
    loop {
        if let Some([left, right]) = descent.open(current.0, &current.1) {
            visited += 1;
            let right_rank = descent.rank(&right.1).filter(|_| !right.0.is_empty());
            match (descent.rank(&left.1), right_rank) {
                (Some(left_rank), Some(right_rank)) => {
                    let (near, far) =
                        if right_rank < left_rank { (right, left) } else { (left, right) };
                    // Building and checking both hold a tree to `MAX_DEPTH` forks on any path.
                    let _ = pending.push(far);
                    current = near;
                    continue;
                }
                (Some(_), None) => {
                    current = left;
                    continue;
                }
                (None, Some(_)) => {
                    current = right;
                    continue;
                }
                (None, None) => {}
            }
        } else if visit(current.0.slots()).and_then(|limit| descent.shrink(limit)).is_none() {
            return visited;
        }
        current = loop {
            match pending.pop() {
                Some(next) if descent.rank(&next.1).is_some() => break next,
                Some(_) => {}
                None => return visited,
            }
        };
    }
}

/// Turns branches of the draft into the nodes of one kind of binary tree.
pub(super) trait Encoder<const N: usize> {
    /// What a walk will know on reaching a branch.
    type Known: Copy;

    fn is_leaf(&self, branch: Branch, known: &Self::Known) -> bool;

    /// Writes all of a node but its links, and gives its children. The right one may be empty.
    fn write(
        &mut self,
        branch: Branch,
        known: &Self::Known,
        node: &mut [u8; N],
    ) -> [(Branch, Self::Known); 2];

    fn set_links(node: &mut [u8; N], links: [Link; 2]);
}

/// Writes the nodes depth first. Gives the root and their number.
pub(super) fn encode<const N: usize, E: Encoder<N>>(
    encoder: &mut E,
    root: (Branch, E::Known),
    nodes: &mut [[u8; N]],
) -> (Link, u32) {
    if root.0.count == 0 || encoder.is_leaf(root.0, &root.1) {
        return (root.0.as_leaf(), 0);
    }
    // Right children that wait for the number of their node, each with its parent.
    let mut pending = Vec::<(u32, (Branch, E::Known)), MAX_DEPTH>::new();
    let (mut current, mut index) = (root, 0);
    loop {
        let node = &mut nodes[index as usize];
        *node = [0; N];
        let children = encoder.write(current.0, &current.1, node);
        let [left, right] = children.map(|(branch, known)| {
            let is_leaf = branch.count == 0 || encoder.is_leaf(branch, &known);
            if is_leaf { branch.as_leaf() } else { Link::node(index + 1) }
        });
        if left.is_node() && right.is_node() {
            // The draft has at most `MAX_DEPTH` levels.
            let _ = pending.push((index, children[1]));
        } else {
            E::set_links(node, [left, right]);
        }
        index += 1;
        current = if left.is_node() || right.is_node() {
            children[usize::from(!left.is_node())]
        } else if let Some((parent, child)) = pending.pop() {
            E::set_links(&mut nodes[parent as usize], [Link::node(parent + 1), Link::node(index)]);
            child
        } else {
            return (Link::node(0), index);
        };
    }
}
