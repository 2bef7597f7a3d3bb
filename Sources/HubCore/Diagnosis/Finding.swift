/// One thing that `hearthcast doctor` looked at.
package struct Finding: Codable, Sendable {
    package enum Verdict: String, Codable, CaseIterable, Sendable {
        case ok
        /// It may be meant, or only costs a feature.
        case note
        case problem
    }

    package let topic: String
    package let verdict: Verdict
    package let message: String
    package let advice: String?

    package init(_ topic: String, _ verdict: Verdict, _ message: String, advice: String? = nil) {
        self.topic = topic
        self.verdict = verdict
        self.message = message
        self.advice = advice
    }
}
