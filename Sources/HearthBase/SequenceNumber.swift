extension UInt16 {
    /// How far this sequence number lies after `other`, allowing for wrap-around.
    @inlinable package func steps(after other: UInt16) -> Int { Int(Int16(truncatingIfNeeded: self &- other)) }
}
