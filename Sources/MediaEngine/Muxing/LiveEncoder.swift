/// Turns what is live into bytes that one player can read from an address.
package protocol LiveEncoder: Sendable {
    /// For one reader. It ends if the reader falls some seconds behind.
    var bytes: AsyncStream<[UInt8]> { get }
}
