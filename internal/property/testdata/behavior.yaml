# Each leaf runs behind checks, some of which cannot be asked twice.
states:
  Acting:
    when_done: Acting
    behavior:
      reactive_selector:
        - sequence: [check: body.heat > 2, check: body.flag, tally8: {upon: 1, deed: succeeds}]
        - while: {if: asked(2), do: {timeout: {for: 250ms, do: {batched_tally16: {by: pace, upon: 2, deed: fails}}}}}
        - branch:
            if: body.dist > 0
            reactive: true
            then: {sequence: [wait: 200ms, wait_until: body.flag, gate: {upon: 0, deed: succeeds}]}
            else: {reactive_sequence: [invert: {check: asked(0)}, tally24: {by: 3, upon: 127, deed: panics}]}
        - tally32: {by: 4, upon: 3, deed: sends}
