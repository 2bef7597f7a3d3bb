/// What may come next on a command line.
struct Completion: Equatable {
    var words: [String] = []
    /// Whether a device's name fits too.
    var wantsDevice = false

    init(after typed: [String], commands: [Command]) {
        // Asking for help lets an unfinished line be read.
        if let line = try? ParsedLine(["--help"] + typed, commands: commands) {
            let next = commands.filter { $0.words.starts(with: line.named) }.compactMap {
                $0.words.dropFirst(line.named.count).first
            }
            let slot = line.command?.slots.dropFirst(line.arguments.count).first
            words = (line.arguments.isEmpty ? Set(next).sorted() : []) + (slot?.choices ?? [])
            words += ((line.command?.options ?? []) + Option.global).map { "--" + $0.name }
            wantsDevice = line.named.first == "devices" && ["NAME", "OLD"].contains(slot?.label)
        } else if let line = try? ParsedLine(["--help"] + typed.dropLast(), commands: commands), let last = typed.last {
            // A line that cannot be parsed has no completions.
            let option = ((line.command?.options ?? []) + Option.global).first { $0.isSpelled(last) }
            words = option?.value.flatMap { Slot($0[...]).choices } ?? []
            wantsDevice = option?.name == "device"
        }
    }
}
