extension CommandGroup {
    static let hub = CommandGroup(
        title: "The hub and its devices",
        commands: [.serve] + Command.devices + Command.pair + [.trust, .backup, .restore])
    static let help = CommandGroup(title: "Help", commands: [.doctor, .help, .version] + Command.completions)
}
