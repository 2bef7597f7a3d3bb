import HearthBase
import MediaModel

/// Estimates how many bits a second a viewer's link carries, from the reports that every WebRTC receiver sends.
///
/// A full link shows as a queue (the newest packet received was sent long ago) or as heavy loss. The scattered loss
/// of Wi-Fi is neither, and is repaired without lowering the rate.
struct LinkEstimate {
    /// What happened between two reports.
    struct Report {
        let interval: Duration
        let packets: Int
        let bytesArrived: Int
        let lostPackets: Int
        /// How long the oldest packet that has not arrived has been on its way.
        let queueDelay: Duration
    }

    static let range = PictureDemand.linkRates

    private(set) var bitsPerSecond = range.upperBound
    /// What got through when the link was last full.
    private var capacity = 0.0
    private var previousDelay = Duration.zero
    /// A lower rate needs time to show, since the queue has to empty first.
    private var settling = Duration.zero

    /// Without a measurement, the link is taken to be fast.
    init(measured: Int? = nil) {
        guard let measured, measured < Self.range.upperBound else { return }
        capacity = Double(measured)
        bitsPerSecond = max(measured / 100 * 85, Self.range.lowerBound)
    }

    mutating func update(with report: Report) {
        defer { previousDelay = report.queueDelay }
        // After an outage the figures describe the outage, not the link.
        let isOrdinaryInterval = report.interval > .zero && report.interval < .seconds(3)
        guard isOrdinaryInterval, report.packets > 0 else { return }
        let seconds = report.interval.inSeconds
        let loss = min(1, Double(report.lostPackets) / Double(report.packets))
        // One late report is a busy viewer; two in a row are a queue.
        let isQueueing = min(report.queueDelay, previousDelay) > .milliseconds(80)
        let isLosingHeavily = loss > 0.2 && report.lostPackets > 10
        var rate = Double(bitsPerSecond)
        if settling > .zero {
            settling -= report.interval
        } else if isQueueing || isLosingHeavily {
            capacity = Double(report.bytesArrived) * 8 / seconds
            rate = min(rate, 0.85 * capacity)
            settling = .milliseconds(1_500)
        } else if report.queueDelay < .milliseconds(40) {
            // Slowly near the rate that was too much before, and quickly once that has proved wrong.
            rate *= 1 + (rate < 1.2 * capacity ? 0.1 : 0.4) * seconds
        }
        bitsPerSecond = min(max(Int(clamping: rate), Self.range.lowerBound), Self.range.upperBound)
    }
}
