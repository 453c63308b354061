package dev.fermata.processor.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A piece of a program: text with other pieces in it. Nodes are immutable, and are told apart by identity. */
final class Node {
    private static final String STATEMENT = "statement";

    /** Nodes of one sort can stand in for each other. Empty for one that must stay, such as a loop's bound. */
    private final String sort;

    private final String simplest;
    private final List<Object> parts;
    private final int size;

    private Node(String sort, String simplest, List<?> parts) {
        this.sort = sort;
        this.simplest = simplest;
        this.parts = List.copyOf(parts);
        this.size = parts.stream()
                .mapToInt(part ->
                        part instanceof Node node ? node.size : part.toString().length())
                .sum();
    }

    static Node of(List<?> parts) {
        return new Node("", "", parts);
    }

    Node asStatement() {
        return new Node(STATEMENT, "", List.of(this, "\n"));
    }

    Node asExpression(Type type) {
        return new Node(type.name(), type.literals().get(0), parts);
    }

    /** Its length in characters. */
    int size() {
        return size;
    }

    Stream<Node> descendants() {
        return parts.stream()
                .filter(Node.class::isInstance)
                .map(Node.class::cast)
                .flatMap(child -> Stream.concat(Stream.of(child), child.descendants()));
    }

    /** Smaller nodes that might take its place: the simplest of its sort, and those of its sort inside it. */
    Stream<Node> standIns() {
        if (sort.isEmpty()) {
            return Stream.empty();
        }
        return Stream.concat(
                        Stream.of(new Node(sort, simplest, List.of(simplest))),
                        descendants().filter(inner -> inner.sort.equals(sort)))
                .filter(standIn -> standIn.size < size);
    }

    Node replace(Node from, Node to) {
        if (equals(from)) {
            return to;
        }
        List<Object> replaced = new ArrayList<>();
        parts.forEach(part -> replaced.add(part instanceof Node node ? node.replace(from, to) : part));
        return replaced.equals(parts) ? this : new Node(sort, simplest, replaced);
    }

    /** The source text, indented by its braces. */
    String print() {
        StringBuilder flat = new StringBuilder();
        appendTo(flat);
        StringBuilder text = new StringBuilder();
        int depth = 0;
        for (String line : flat.toString().lines().map(String::strip).toList()) {
            depth -= line.startsWith("}") ? 1 : 0;
            if (!line.isEmpty()) {
                text.append("  ".repeat(Math.max(depth, 0))).append(line).append('\n');
            }
            depth += line.endsWith("{") ? 1 : 0;
        }
        return text.toString();
    }

    private void appendTo(StringBuilder text) {
        for (Object part : parts) {
            if (part instanceof Node node) {
                node.appendTo(text);
            } else {
                text.append(part);
            }
        }
    }
}
