import HearthBase

/// The address forms by which a Sonos is told what to play.
package enum SonosURI {
    private static let radioScheme = "x-rincon-mp3radio:"

    package static func queue(of uid: String) -> String { "x-rincon-queue:\(uid)#0" }

    package static func isQueue(_ uri: String) -> Bool { uri.hasPrefix("x-rincon-queue:") }

    /// Playing this makes a speaker a member of that coordinator's group.
    package static func group(of coordinator: String) -> String { "x-rincon:\(coordinator)" }

    /// The form in which Sonos takes an HTTP stream for a radio station.
    package static func radio(_ url: String) -> String {
        url.lowercased().hasPrefix("http:") ? radioScheme + url.dropFirst("http:".count) : url
    }

    /// The stream behind a radio address, so that another player can be given it. Other addresses stay as they are.
    package static func plain(_ uri: String) -> String {
        guard let (scheme, rest) = uri.split(once: ":"), ["x-rincon-mp3radio", "hls-radio", "aac"].contains(scheme)
        else { return uri }
        return rest.hasPrefix("//http://") || rest.hasPrefix("//https://") ? String(rest.dropFirst(2)) : "http:" + rest
    }
}

extension DIDLObject {
    /// The title, unless there is none or it is only the end of the address, as Sonos reports for a stream.
    package var displayTitle: String? {
        let isAddress = streamContent != nil || title.contains("?") && title.contains("=")
        return isAddress && resources.contains { $0.url.hasSuffix(title) } ? nil : title.nonEmpty
    }
}
