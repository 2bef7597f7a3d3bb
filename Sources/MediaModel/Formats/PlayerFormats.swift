/// What a player can fetch and decode. The hub converts or relays whatever else it is asked to play.
package struct PlayerFormats: Sendable {
    /// In its own spelling. Empty if the player does not say, in which case everything is tried as it is.
    package var mimeTypes: [String]
    package var fetchesHTTPS: Bool
    /// Whether an address must end in a file extension.
    package var needsExtension = false
    /// Codecs, by ffmpeg's names, that it cannot decode even in a container that it accepts.
    package var refusedCodecs: Set<String> = []
    /// Codecs that it says it decodes, among those that are never assumed.
    package var listedCodecs: Set<String> = []
    package var highestSampleRate: Int?
    /// Set if it takes sound that has no end in this type alone.
    package var liveSoundType: String?

    package init(mimeTypes: [String], fetchesHTTPS: Bool) {
        self.mimeTypes = mimeTypes
        self.fetchesHTTPS = fetchesHTTPS
    }

    /// Its name for a MIME type, or nil if it does not take that type.
    package func spelling(of mimeType: String) -> String? {
        mimeTypes.isEmpty ? mimeType : MIMEType.spelling(of: mimeType, among: mimeTypes)
    }

    /// Whether it takes any type of a kind.
    package func takes(_ kind: MediaKind) -> Bool {
        let wanted = kind == .radio ? .audio : kind
        return mimeTypes.isEmpty || mimeTypes.contains { $0.hasPrefix("*") || MediaKind(mimeType: $0) == wanted }
    }
}
