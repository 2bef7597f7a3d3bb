import HearthBase

extension RokuClient {
    /// Types text in any script. A new line presses Enter.
    ///
    /// Where the device announces its text field, the text is added in one step, which no keyboard can drop part of.
    public func type(_ text: String) async throws {
        try await turn.withLock {
            // A masked field may not tell its true contents, so it cannot be rewritten.
            if !text.contains(where: \.isNewline), let field = try await textField(), field.isMasked != true {
                try await write(field.text + text, in: field)
            } else {
                try await pressInTurn(text.replacing("\r\n", with: "\n").unicodeScalars.map(RokuKey.init(typing:)))
            }
        }
    }

    /// Replaces the contents of the open text field.
    package func setText(_ text: String) async throws {
        try await turn.withLock {
            guard let field = try await textField() else {
                throw Failure(
                    .conflict, "The Roku has no text field open that can be edited.",
                    hint: "Open one on the TV, or type the text as keys.")
            }
            try await write(text, in: field)
        }
    }

    /// Nil when none is open, or the device does not announce them.
    func textField() async throws -> TextField? {
        try await unlessRefused { try await query(.textField, TextField.parse) }
    }

    private func write(_ text: String, in field: TextField) async throws {
        if let limit = field.maximumLength, text.unicodeScalars.count > limit {
            throw Failure(.limit, "The Roku's text field holds at most \(limit) characters.", hint: "Shorten the text.")
        }
        _ = try await link.send(.setText(field: field.id, text: text))
    }
}
