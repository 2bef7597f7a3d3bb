import HearthBase

/// A `Streams.Order` as it is saved. It is frozen: a member is never renamed or removed, and a new one is optional.
/// Its text is also the key by which an order gets the same address again.
struct SavedOrder: Codable {
    private struct SavedConversion: Codable {
        let format: String
        let mimeType: String
        let copiesAudio: Bool
        let copiesVideo: Bool
        let sampleRate: Int
        let channels: Int
        let duration: Double?
    }

    private let source: String
    private let mimeType: String?
    private let conversion: SavedConversion?
    private let start: Double
    private let subtitles: String?

    init(_ order: Streams.Order) {
        source = order.source
        mimeType = order.mimeType
        conversion = order.conversion.map {
            SavedConversion(
                format: $0.format.rawValue, mimeType: $0.mimeType, copiesAudio: $0.copiesAudio,
                copiesVideo: $0.copiesVideo, sampleRate: $0.sampleRate, channels: $0.channels, duration: $0.duration)
        }
        start = order.start
        subtitles = order.subtitles
    }

    func order() throws -> Streams.Order {
        let conversion = try conversion.map { saved in
            guard let format = StreamFormat(rawValue: saved.format) else {
                throw Failure(.system, "A saved stream has the unknown format \(saved.format).")
            }
            return Conversion(
                format: format, mimeType: saved.mimeType, copiesAudio: saved.copiesAudio,
                copiesVideo: saved.copiesVideo,
                sampleRate: saved.sampleRate, channels: saved.channels, duration: saved.duration)
        }
        return Streams.Order(
            source: source, mimeType: mimeType, conversion: conversion, start: start, subtitles: subtitles)
    }
}
