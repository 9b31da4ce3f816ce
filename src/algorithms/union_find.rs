//! Union-find: sets of numbers, each of which points to a lower member of its set or to itself.

/// Joins the sets of two members. The root of a set is its lowest member.
#[inline(always)]
pub(crate) fn join_sets(parents: &mut [u32], [a, b]: [u32; 2]) {
    let a = root_of(parents, a);
    let b = root_of(parents, b);
    parents[a.max(b) as usize] = a.min(b);
}

/// The root of the set that a member is in. It halves the path as it goes, which keeps later
/// searches short.
#[inline(always)]
pub(crate) fn root_of(parents: &mut [u32], mut member: u32) -> u32 {
    while parents[member as usize] != member {
        parents[member as usize] = parents[parents[member as usize] as usize];
        member = parents[member as usize];
    }
    member
}
