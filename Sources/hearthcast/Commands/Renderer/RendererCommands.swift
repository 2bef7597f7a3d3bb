extension CommandGroup {
    static let renderer = CommandGroup(title: "This machine", commands: [])
}
