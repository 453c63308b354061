package example.support;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A shop's table of entries as the database has it, read through a connection of the test's own. */
public final class Books {
    /** A transfer is a debit, a hold, a credit and the release of the hold. */
    private static final String ENTRIES_OF_A_TRANSFER = "4";

    private Books() {}

    public static void create() {
        query("drop table if exists entry; drop sequence if exists entry_seq; create sequence entry_seq increment 50;"
                + " create table entry (id bigint, request int, kind varchar(20), amount int)");
    }

    /** Has the insert of an entry "slow-insert" take a second, and so the commit of one that is "slow-commit". */
    public static void addSlowKinds() {
        query("""
                create or replace function stall() returns trigger language plpgsql
                    as 'begin perform pg_sleep(1); return null; end';
                create trigger slow_insert after insert on entry
                    for each row when (new.kind = 'slow-insert') execute function stall();
                create constraint trigger slow_commit after insert on entry initially deferred
                    for each row when (new.kind = 'slow-commit') execute function stall()""");
    }

    /** The requests of which only a part was committed. */
    public static List<Integer> torn(int firstId, int count) {
        return transfers(firstId, count, "<> " + ENTRIES_OF_A_TRANSFER + " or sum(amount) <> 0");
    }

    public static List<Integer> whole(int firstId, int count) {
        return transfers(firstId, count, "= " + ENTRIES_OF_A_TRANSFER);
    }

    private static List<Integer> transfers(int firstId, int count, String test) {
        return query("select request from entry where amount <> 0 and request between " + firstId + " and "
                + (firstId + count - 1) + " group by request having count(*) " + test);
    }

    public static List<Integer> withEntry(String kind) {
        return query("select request from entry where kind = '" + kind + "'");
    }

    public static int openTransactions() {
        return query(
                        "select count(*) from pg_stat_activity where xact_start is not null and backend_type = 'client backend'"
                                + " and pid <> pg_backend_pid()")
                .get(0);
    }

    private static List<Integer> query(String sql) {
        String url = "jdbc:postgresql://127.0.0.1:" + System.getenv("POSTGRES_PORT") + "/postgres?user=shop";
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            List<Integer> numbers = new ArrayList<>();
            if (statement.execute(sql)) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    numbers.add(rows.getInt(1));
                }
            }
            return numbers;
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }
}
