/// A size for a short-lived buffer of at least that many bytes. Buffers that differ by a little would each leave a
/// hole in the heap that the next does not fit.
package func reusableCapacity(for count: Int) -> Int {
    let step = 64 << 10
    return count < step ? count : (count / step + 1) * step
}
