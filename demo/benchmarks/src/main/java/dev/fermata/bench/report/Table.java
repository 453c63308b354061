package dev.fermata.bench.report;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Figures by row and column, which keep the order that they were first named in. Prints as Markdown. */
public final class Table {
    final String title;
    final Set<String> rows;
    final Set<String> columns = new LinkedHashSet<>();
    private final Map<List<String>, Double> cells = new HashMap<>();

    public Table(String title) {
        this(title, List.of());
    }

    public Table(String title, List<String> rows) {
        this.title = title;
        this.rows = new LinkedHashSet<>(rows);
    }

    public void put(String row, String column, double figure) {
        rows.add(row);
        columns.add(column);
        cells.put(List.of(row, column), figure);
    }

    public static double median(Collection<Double> figures) {
        return figures.stream().sorted().toList().get(figures.size() / 2);
    }

    Optional<Double> get(String row, String column) {
        return Optional.ofNullable(cells.get(List.of(row, column)));
    }

    static String format(double figure) {
        BigDecimal rounded = new BigDecimal(figure).round(new MathContext(figure < 1 ? 2 : 3));
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("| " + title + " | " + String.join(" | ", columns) + " |\n");
        text.append("| --- |").append(" ---: |".repeat(columns.size())).append('\n');
        for (String row : rows) {
            text.append(columns.stream()
                    .map(column -> get(row, column).map(Table::format).orElse(""))
                    .collect(joining(" | ", "| " + row + " | ", " |\n")));
        }
        return text.toString();
    }
}
