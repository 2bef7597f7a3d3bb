import HearthBase

/// A text field that is open on the TV.
package struct TextField: Equatable, Sendable {
    /// Changes each time a field opens.
    package var id: String
    package var text: String
    /// In Unicode code points. The device ignores longer text and still reports success.
    package var maximumLength: Int?
    package var isMasked: Bool?

    /// Reads the values of a notification or a query. Nil when no field is open.
    init?(values: (String) -> String?) {
        guard let id = values("textedit-id"), id != "none" else { return nil }
        self.id = id
        text = values("text") ?? ""
        maximumLength = Quantity.count.read(values("max-length")).flatMap { $0 > 0 ? $0 : nil }
        isMasked = values("masked").flatMap(Bool.init)
    }

    static func parse(_ body: [UInt8]) throws -> TextField? {
        // The decoder's own error would mean nothing to a user.
        guard let state = try? JSON.decode(Reply.self, from: body).state else {
            throw RokuFailure.malformed("the text field's state is not JSON")
        }
        return TextField { state[$0] }
    }

    /// This field, completed with what an earlier notification about it told.
    func completed(from earlier: TextField?) -> TextField {
        guard let earlier, earlier.id == id else { return self }
        var field = self
        field.maximumLength = maximumLength ?? earlier.maximumLength
        field.isMasked = isMasked ?? earlier.isMasked
        return field
    }

    private struct Reply: Decodable {
        enum CodingKeys: String, CodingKey { case state = "textedit-state" }
        let state: ECP2Message
    }
}
