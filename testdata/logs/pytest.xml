<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="2" skipped="0" tests="3" time="0.104" timestamp="2026-12-25T19:23:35.673032+00:00"><testcase classname="test_prices.PriceTest" name="test_passes" time="0.002" /><testcase classname="test_prices.PriceTest" name="test_spring" time="0.002"><failure message="AssertionError: 15 != 16">self = &lt;test_prices.PriceTest testMethod=test_spring&gt;

    def test_spring(self):
&gt;       self.assertEqual(discount(20, "SPRING"), 16)
E       AssertionError: 15 != 16

test_prices.py:8: AssertionError</failure></testcase><testcase classname="test_prices.PriceTest" name="test_unknown_code" time="0.001"><failure message="KeyError: 'WINTER'">self = &lt;test_prices.PriceTest testMethod=test_unknown_code&gt;

    def test_unknown_code(self):
&gt;       self.assertEqual(discount(20, "WINTER"), 20)
                         ^^^^^^^^^^^^^^^^^^^^^^

test_prices.py:11: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

price = 20, code = 'WINTER'

    def discount(price, code):
&gt;       return price - {"SPRING": 5}[code]
                       ^^^^^^^^^^^^^^^^^^^
E       KeyError: 'WINTER'

prices.py:2: KeyError</failure></testcase></testsuite></testsuites>