import HearthBase
import MediaModel

/// How a resource is fetched and what it holds: `http-get:*:audio/mpeg:DLNA.ORG_PN=MP3`.
package struct ProtocolInfo: Hashable, Sendable, Codable, CustomStringConvertible {
    package var transport: String
    package var network: String
    package var mimeType: String
    package var details: String

    package init(mimeType: String, features: DLNAFeatures? = nil) {
        transport = "http-get"
        network = "*"
        self.mimeType = mimeType
        details = features?.description ?? "*"
    }

    /// Missing and empty fields are wildcards.
    package init(parsing text: String) {
        let fields = text.split(separator: ":", maxSplits: 3, omittingEmptySubsequences: false).map {
            String($0).trimmed
        }
        func field(_ index: Int) -> String { index < fields.count && !fields[index].isEmpty ? fields[index] : "*" }
        transport = field(0)
        network = field(1)
        mimeType = field(2)
        details = field(3)
    }

    /// Reads a Source or Sink list. Empty entries and fragments are dropped, not taken for wildcards.
    package static func list(_ text: String) -> [ProtocolInfo] {
        text.split(separator: ",", maxSplits: 2_000).prefix(2_000).filter {
            $0.utf8.count(where: { $0 == UInt8(ascii: ":") }) >= 2
        }
        .map { ProtocolInfo(parsing: String($0)) }
    }

    package var description: String { [transport, network, mimeType, details].joined(separator: ":") }

    package var features: DLNAFeatures { DLNAFeatures(parsing: details) }

    var isHTTP: Bool { transport == "*" || transport.equalsIgnoringCase("http-get") }

}

extension [ProtocolInfo] {
    /// The MIME types that a renderer with this Sink list takes over HTTP.
    package var mimeTypes: [String] { filter(\.isHTTP).map(\.mimeType) }

    /// How that renderer spells a MIME type, or nil if it does not take it.
    package func spelling(of mimeType: String) -> String? { MIMEType.spelling(of: mimeType, among: mimeTypes) }
}
