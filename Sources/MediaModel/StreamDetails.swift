/// What is known of a stream once it has been opened.
package struct StreamDetails: Equatable, Sendable {
    package var duration: Double?
    package var canSeek = false
    /// The server named no length, as for radio or a conversion.
    package var isOpenEnded = false
    /// The server calls itself a radio station.
    package var isBroadcast = false
    package var codec = ""
    package var isLossless = false
    package var sampleRate = 0
    package var bitDepth = 0
    package var bitRate = 0

    package init() {}
}
