import FoundationEssentials
import Glibc
import HearthBase
import MediaModel

/// The alarms' built-in sound: four rising bell notes, over and over for 30 s.
enum Chime {
    private static let sampleRate = 44_100
    /// In Hz: C, E, G and the C above.
    private static let notes = [523.25, 659.25, 783.99, 1046.5]
    private static let secondsApart = 0.35
    private static let phraseSeconds = 3
    private static let phrases = 10

    /// Its path, once it has been written there if it was not. It blocks.
    static func file(in folder: String) throws -> String {
        let path = folder.absolutePath.appending(component: "Alarm.wav")
        guard !FileManager.default.fileExists(atPath: path) else { return path }
        let samples = Array(repeatElement(phrase(), count: phrases).joined())
        let header = WaveHeader.bytes(sampleRate: sampleRate, channels: 2, length: WaveHeader.size + samples.count)
        try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
        try Data(header + samples).write(to: URL(filePath: path), options: .atomic)
        return path
    }

    /// As 16-bit stereo, low byte first.
    private static func phrase() -> [UInt8] {
        var bytes: [UInt8] = []
        for frame in 0..<phraseSeconds * sampleRate {
            var level = 0.0
            for (number, pitch) in notes.enumerated() {
                let age = Double(frame) / Double(sampleRate) - Double(number) * secondsApart
                guard age > 0 else { continue }
                let envelope = min(1, age / 0.005) * exp(-3.5 * age)
                level += envelope * (sin(2 * .pi * pitch * age) + 0.25 * sin(4 * .pi * pitch * age))
            }
            let sample = Int(level * 15_000)
            let (low, high) = (UInt8(truncatingIfNeeded: sample), UInt8(truncatingIfNeeded: sample >> 8))
            bytes += [low, high, low, high]
        }
        return bytes
    }
}
