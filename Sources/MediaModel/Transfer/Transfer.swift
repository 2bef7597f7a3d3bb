import HearthNet

/// How media can be read from its address.
///
/// Players are told in the headers that DLNA adds to HTTP. Those of any other kind pass over them, so the hub sends
/// them to all.
package enum Transfer: Sendable {
    /// Media as it is stored.
    case original(mimeType: String, seeksByBytes: Bool = true)
    case converted(isPicture: Bool, seeksByTime: Bool, seeksByBytes: Bool)
    /// No seeking: the sender sets the pace, and the stream grows at both ends.
    case live

    package var features: DLNAFeatures {
        switch self {
        case .original(let mimeType, let seeksByBytes):
            var features = DLNAFeatures.file(mimeType: mimeType)
            features.seeksByBytes = seeksByBytes
            return features
        case .converted(let isPicture, let seeksByTime, let seeksByBytes):
            return DLNAFeatures(
                seeksByTime: seeksByTime, seeksByBytes: seeksByBytes, isConverted: true,
                flags: isPicture ? .image : .audioOrVideo)
        case .live:
            return DLNAFeatures(seeksByBytes: false, flags: .live)
        }
    }

    /// The response headers that say so, and that name the media's subtitles for sets that ask for them there.
    package func headers(subtitles: String? = nil) -> [String: String] {
        var headers = features.headers
        headers[Self.subtitlesHeader] = subtitles
        return headers
    }

    package static let subtitlesHeader = "CaptionInfo.sec"
    fileprivate static let timeRangeHeader = "TimeSeekRange.dlna.org"
}

extension DLNAFeatures {
    package var headers: [String: String] {
        ["contentFeatures.dlna.org": description, "transferMode.dlna.org": transferMode]
    }
}

extension HTTPRequest {
    /// A range of time that is asked for in place of a range of bytes, such as `npt=90.5-`.
    package var timeRange: String? { headers[Transfer.timeRangeHeader] }
}

extension HTTPResponse {
    package mutating func describe(_ features: DLNAFeatures) {
        for (name, value) in features.headers { headers[name] = value }
    }

    /// A body of unknown length ends with the connection, since many players cannot read chunks.
    package mutating func describeStream(type: String, transfer: Transfer) {
        headers["Content-Type"] = type
        describe(transfer.features)
        if case .stream(nil, _) = body { headers["Connection"] = "close" }
    }

    /// Answers a request's `timeRange`. Both times are in seconds.
    package mutating func setTimeRange(from start: Double, to end: Double) {
        let first = ClockTime.format(start, milliseconds: true)
        let last = ClockTime.format(end, milliseconds: true)
        headers[Transfer.timeRangeHeader] = "npt=\(first)-\(last)/\(last)"
    }
}
