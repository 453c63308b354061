package dev.fermata.processor.ir;

/** An async body in which each await is a statement. The passes make a {@link Machine} of it. */
public record Lowered(Outline outline, Stmt.Sequence body) {}
