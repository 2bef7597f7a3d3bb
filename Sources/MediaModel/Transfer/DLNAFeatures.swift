import HearthBase

/// The fourth field of a protocolInfo, which is also the value of the `contentFeatures.dlna.org` header.
package struct DLNAFeatures: Hashable, Sendable, CustomStringConvertible {
    package struct Flags: OptionSet, Hashable, Sendable {
        package let rawValue: UInt32
        package init(rawValue: UInt32) { self.rawValue = rawValue }

        package static let senderPaced = Flags(rawValue: 1 << 31)
        package static let startGrows = Flags(rawValue: 1 << 27)
        package static let endGrows = Flags(rawValue: 1 << 26)
        package static let streaming = Flags(rawValue: 1 << 24)
        package static let interactive = Flags(rawValue: 1 << 23)
        package static let background = Flags(rawValue: 1 << 22)
        package static let stallingAllowed = Flags(rawValue: 1 << 21)
        package static let version15 = Flags(rawValue: 1 << 20)

        package static let audioOrVideo: Flags = [.streaming, .background, .stallingAllowed, .version15]
        package static let live: Flags = [.audioOrVideo, .senderPaced, .startGrows, .endGrows]
        package static let image: Flags = [.interactive, .background, .stallingAllowed, .version15]
    }

    /// Leave it out unless sure: a wrong profile is worse than none.
    package var profile: String?
    package var seeksByTime: Bool
    package var seeksByBytes: Bool
    package var isConverted: Bool
    package var flags: Flags

    package init(
        profile: String? = nil, seeksByTime: Bool = false, seeksByBytes: Bool = true, isConverted: Bool = false,
        flags: Flags = .audioOrVideo
    ) {
        self.profile = profile
        self.seeksByTime = seeksByTime
        self.seeksByBytes = seeksByBytes
        self.isConverted = isConverted
        self.flags = flags
    }

    /// The features of a whole file of that MIME type, served by Range.
    package static func file(mimeType: String, profile: String? = nil) -> DLNAFeatures {
        DLNAFeatures(profile: profile, flags: mimeType.hasPrefix("image/") ? .image : .audioOrVideo)
    }

    package init(parsing text: String) {
        self.init(seeksByBytes: false, flags: [])
        for parameter in text.split(separator: ";") {
            let parts = parameter.split(separator: "=", maxSplits: 1).map { String($0).trimmed }
            guard parts.count == 2 else { continue }
            switch parts[0].uppercased() {
            case "DLNA.ORG_PN": profile = parts[1]
            case "DLNA.ORG_CI": isConverted = parts[1] == "1"
            case "DLNA.ORG_FLAGS": flags = Flags(rawValue: UInt32(parts[1].prefix(8), radix: 16) ?? 0)
            case "DLNA.ORG_OP":
                seeksByTime = parts[1].count == 2 && parts[1].first == "1"
                seeksByBytes = parts[1].last == "1"
            default: break
            }
        }
    }

    /// The parameters in the order that DLNA prescribes.
    package var description: String {
        let hex = String(flags.rawValue, radix: 16, uppercase: true)
        return (profile.map { "DLNA.ORG_PN=\($0);" } ?? "")
            + "DLNA.ORG_OP=\(seeksByTime ? "1" : "0")\(seeksByBytes ? "1" : "0");DLNA.ORG_CI=\(isConverted ? "1" : "0");"
            + "DLNA.ORG_FLAGS=\(String(repeating: "0", count: 8 - hex.utf8.count))\(hex)000000000000000000000000"
    }

    /// The value of the `transferMode.dlna.org` header.
    package var transferMode: String { flags.contains(.interactive) ? "Interactive" : "Streaming" }
}
