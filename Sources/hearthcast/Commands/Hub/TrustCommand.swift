import WebAPI

extension Command {
    static let trust = Command(
        "trust", summary: "Show how a phone or a laptop comes to trust the hub's secure page", examples: ["trust"]
    ) { invocation in
        let https = try await invocation.call(API.describeHTTPS, Nothing())
        try invocation.show(
            https,
            or: [
                "On the phone or the laptop, open \(https.page) and follow its steps.",
                "Before you trust the certificate, check that its SHA-256 fingerprint is", https.fingerprint,
            ])
    }
}
