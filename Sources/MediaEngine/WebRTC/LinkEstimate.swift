import HearthNet

/// Estimates how many bits a second a viewer's link carries, from the reports that every WebRTC receiver sends.
///
/// A full link shows as a queue (the newest packet received was sent long ago) or as heavy loss. The scattered loss
/// of Wi-Fi is neither, and is repaired without lowering the rate.
struct LinkEstimate {
    /// What happened between two reports.
    struct Report {
        let interval: Duration
        let packets: Int
        let bytes: Int
        let lostPackets: Int
        /// How long the oldest packet that has not arrived has been on its way.
        let queueDelay: Duration
    }

    static let range = 200_000...40_000_000

    private(set) var bitsPerSecond = range.upperBound
    private var previousDelay = Duration.zero
    /// A lower rate needs time to show, since the queue has to empty first.
    private var settling = Duration.zero

    mutating func update(with report: Report) {
        defer { previousDelay = report.queueDelay }
        // After an outage the figures describe the outage, not the link.
        guard report.interval < .seconds(3), report.interval > .zero, report.packets > 0 else { return }
        let seconds = report.interval.inSeconds
        let loss = min(1, Double(report.lostPackets) / Double(report.packets))
        // One late report is a busy viewer; two in a row are a queue.
        let isQueueing = min(report.queueDelay, previousDelay) > .milliseconds(80)
        var rate = Double(bitsPerSecond)
        if settling > .zero {
            settling -= report.interval
        } else if isQueueing || (loss > 0.2 && report.lostPackets > 10) {
            rate = min(rate, 0.8 * Double(report.bytes) * 8 * (1 - loss) / seconds)
            settling = .milliseconds(1_500)
        } else if report.queueDelay < .milliseconds(40) {
            rate *= 1 + 0.1 * seconds
        }
        bitsPerSecond = min(max(Int(clamping: rate), Self.range.lowerBound), Self.range.upperBound)
    }
}
