package dev.fermata.processor.fuzz;

import java.util.Arrays;
import java.util.List;

/** The types of generated expressions. An expression of a primitive type may also have that type's box. */
enum Type {
    INT("int", "Integer", "1", "0", "2", "-7", "1000"),
    LONG("long", "Long", "1L", "5000000000L"),
    BYTE("byte", "Byte", "((byte) 1)", "((byte) 127)"),
    CHAR("char", "Character", "'a'", "'z'"),
    DOUBLE("double", "Double", "0.5", "-2.75"),
    BOOLEAN("boolean", "Boolean", "true", "false"),
    INTEGER("Integer", "Integer", "boxed(1)", "boxed(1000)", "boxed(2)"),
    STRING("String", "String", "\"a\"", "\"b\"", "\"\""),
    OBJECT("Object", "Object", "object(1)", "object(\"a\")", "object(new Dot(2))"),
    CELL("Cell", "Cell", "new Cell(1)"),
    INTS("int[]", "int[]", "ints(1, 2)"),
    COLOR("Color", "Color", "Color.RED", "Color.GREEN", "Color.BLUE"),
    SHAPE("Shape", "Shape", "dot(1)", "pair(dot(2), \"a\")", "pair(pair(dot(0), 1), 2)");

    private final String spelling;
    private final String boxed;
    private final String literals;

    Type(String spelling, String boxed, String... literals) {
        this.spelling = spelling;
        this.boxed = boxed;
        this.literals = String.join("\n", literals);
    }

    static Type spelled(String spelling) {
        return Arrays.stream(values())
                .filter(type -> type.spelling.equals(spelling))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No type " + spelling));
    }

    String boxed() {
        return boxed;
    }

    boolean isPrimitive() {
        return !spelling.equals(boxed);
    }

    /** The simplest comes first. */
    List<String> literals() {
        return literals.lines().toList();
    }

    @Override
    public String toString() {
        return spelling;
    }
}
